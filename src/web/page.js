// Manages the page round the canvas: its error message, its title and its downloads. This script also schedules the C
// program, which shares the browser's thread: the program suspends itself with sleep(), and the page resumes it later.
/* exported Module, page */
/* global FS */
"use strict";

class Page {
    constructor() {
        this.canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
        this.message = /** @type {HTMLElement} */ (document.getElementById("message"));
        this.failed = false;
        this.unsaved = false;
        this.pending = false; // a picture has been drawn, and the browser has not shown it yet

        // A plus sign stays a plus sign, as in radius=1+4, and does not become a space.
        this.parameters = [...new URLSearchParams(location.search.replace(/\+/g, "%2B"))];

        /** @type {(() => void) | null} While the program sleeps, the function that resumes it. */
        this.resume = null;
        this.timer = 0;
        // A sleep of no length is ended by a message and not by a timer, because browsers make a repeated timer wait at
        // least 4 ms.
        this.channel = new MessageChannel();
        this.posted = false;
        this.channel.port1.onmessage = () => {
            this.posted = false;
            this.resumeProgram();
        };

        document.addEventListener("visibilitychange", () => this.wake());
        addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
        addEventListener("error", (event) => this.fail(`The program has stopped: ${event.message}`));
        this.canvas.addEventListener("webglcontextlost", () =>
            this.fail("The browser has taken WebGL away from this page. Reload it to start again"));
        this.message.textContent = "Starting…";
    }

    /**
     * Shows an error, unless one is already shown, since later ones may follow from the first. The text may quote the
     * URL, so it is never treated as HTML.
     * @param {string} text
     */
    fail(text) {
        if (this.failed)
            return;
        this.failed = true;
        this.message.textContent = /[.?]$/.test(text) ? text : `${text}.`;
        this.message.hidden = false;
    }

    /**
     * Sets the title. The first call means that the program has started, so it also uncovers the canvas.
     * @param {string} title
     * @param {boolean} unsaved
     */
    setTitle(title, unsaved) {
        document.title = title;
        this.canvas.setAttribute("aria-label", title);
        this.unsaved = unsaved;
        this.message.hidden = !this.failed;
    }

    // Setting the canvas's size clears it, even if the size is the same, so this sets it only when it has changed.
    fitCanvas() {
        const box = this.canvas.getBoundingClientRect();
        const width = Math.round(box.width * devicePixelRatio), height = Math.round(box.height * devicePixelRatio);
        if (width !== this.canvas.width || height !== this.canvas.height)
            Object.assign(this.canvas, {width, height});
    }

    present() {
        this.pending = true;
        requestAnimationFrame(() => {
            this.pending = false;
            this.wake();
        });
    }

    /**
     * Calls `resume` after a time, or sooner if wake() is called.
     * @param {number} seconds
     * @param {() => void} resume
     */
    sleep(seconds, resume) {
        this.resume = resume;
        if (seconds <= 0)
            this.wake();
        else if (seconds < Infinity)
            this.timer = setTimeout(() => this.resumeProgram(), Math.ceil(1000 * seconds));
    }

    // Resumes the program soon. At most one message is in flight: a busy program answers each message with another, so
    // extra ones would never drain, and would pile up ahead of the browser's own tasks.
    wake() {
        if (!this.posted)
            this.channel.port2.postMessage(null);
        this.posted = true;
    }

    resumeProgram() {
        const resume = this.resume;
        if (!resume || document.hidden)
            return;
        clearTimeout(this.timer);
        this.resume = null;
        resume();
    }

    /**
     * @param {string} name
     * @param {Uint8Array} bytes
     */
    download(name, bytes) {
        const KEPT_MILLISECONDS = 60000; // long enough for the browser to have read the data
        const href = URL.createObjectURL(new Blob([bytes], {type: "application/octet-stream"}));
        Object.assign(document.createElement("a"), {href, download: name}).click();
        setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
    }
}

const page = new Page();

// Emscripten's generated script reads its settings from this object.
var Module = {
    preRun: [() => FS.chdir("/tmp")], // this folder is empty, so a dropped file may have any name
    /** @param {unknown} reason */
    onAbort: (reason) => page.fail(`The program, which needs WebAssembly with SIMD, has stopped: ${reason}`),
};
