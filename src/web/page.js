// The page round the canvas: its messages, its title, its downloads, and the turns that it gives the program.
/* exported Module, page */
/* global FS */
"use strict";

class Page {
    constructor() {
        this.canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
        this.message = /** @type {HTMLElement} */ (document.getElementById("message"));
        this.failed = false;
        this.unsaved = false;
        this.pending = false;

        // A plus sign is itself, as in radius=1+4, and not a space.
        this.parameters = [...new URLSearchParams(location.search.replace(/\+/g, "%2B"))];

        /** @type {(() => void) | null} What goes on with the program, while it sleeps. */
        this.resume = null;
        this.timer = 0;
        // A timer waits at least 4 ms when it is set again and again. A message does not.
        this.channel = new MessageChannel();
        this.posted = false;
        this.channel.port1.onmessage = () => {
            this.posted = false;
            this.goOn();
        };

        document.addEventListener("visibilitychange", () => this.wake());
        addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
        addEventListener("error", (event) => this.fail(`The program has stopped: ${event.message}`));
        this.canvas.addEventListener("webglcontextlost", () =>
            this.fail("The browser has taken WebGL away from this page. Reload it to start again"));
        this.message.textContent = "Starting…";
    }

    /**
     * Only the first failure is shown, since others may follow from it. The text may quote the address, and so it is
     * never taken for HTML.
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
     * The program sets a title once it has a window, and from then on the canvas shows.
     * @param {string} title
     * @param {boolean} unsaved
     */
    setTitle(title, unsaved) {
        document.title = title;
        this.canvas.setAttribute("aria-label", title);
        this.unsaved = unsaved;
        this.message.hidden = !this.failed;
    }

    // Setting a size clears the canvas, even if it is the same one.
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
     * @param {number} seconds
     * @param {() => void} resume
     */
    sleep(seconds, resume) {
        this.resume = resume;
        if (seconds <= 0)
            this.wake();
        else if (seconds < Infinity)
            this.timer = setTimeout(() => this.goOn(), Math.ceil(1000 * seconds));
    }

    // A busy program answers each message with another. So a second one would never go away, and they would pile up
    // ahead of the browser's own tasks.
    wake() {
        if (!this.posted)
            this.channel.port2.postMessage(null);
        this.posted = true;
    }

    goOn() {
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
        const KEPT_MILLISECONDS = 60000; // by when the browser has read it
        const href = URL.createObjectURL(new Blob([bytes], {type: "application/octet-stream"}));
        Object.assign(document.createElement("a"), {href, download: name}).click();
        setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
    }
}

const page = new Page();

// Emscripten's script takes its settings from this.
var Module = {
    preRun: [() => FS.chdir("/tmp")], // which is empty, so that a file may have any name
    /** @param {unknown} reason */
    onAbort: (reason) => page.fail(`The program, which needs WebAssembly with SIMD, has stopped: ${reason}`),
};
