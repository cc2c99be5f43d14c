// Turns the browser's events into a queue of those that viewer/window.h knows. One finger is the left button. Two
// fingers are the right button and the wheel, so that they pan and zoom at once.
/* exported input */
/* global FS, page */
"use strict";

const WHEEL_PIXELS_PER_E = 550; // scrolled to zoom by a factor of e: a usual notch of 100 then zooms by 1.2
const PINCH_PIXELS_PER_E = 100; // a touchpad's pinch comes as a wheel with Ctrl, at this rate
const PIXELS_PER_LINE = 33;

// A finger presses only once it has stayed this long or moved this far, so that the first of two uses no tool.
const LONE_FINGER_MILLISECONDS = 120;
const LONE_FINGER_POINTS = 12;

const CONTROL_KEYS = /^[osyz]$/i; // the others are the browser's

/** @type {(event: MouseEvent) => Place} */
const placeOf = (event) => ({x: event.clientX, y: event.clientY});

/** @type {(one: Place, other: Place) => number} */
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

class Inputs {
    constructor() {
        /** @type {Input[]} */
        this.queue = [];
        /** @type {Input} */
        this.taken = {kind: "damage"};
        /** @type {Map<number, Place>} At most two, by their ids. */
        this.fingers = new Map();
        /** @type {"none" | "landing" | "dragging" | "pinching"} */
        this.gesture = "none";
        this.landing = {x: 0, y: 0};
        this.landingTimer = 0;

        this.chooser = /** @type {HTMLInputElement} */ (document.querySelector("input"));
        this.chooser.addEventListener("change", () => this.open(this.chooser.files));
        addEventListener("dragover", (event) => event.preventDefault());
        addEventListener("drop", (event) => {
            event.preventDefault();
            this.open(event.dataTransfer && event.dataTransfer.files);
        });
        addEventListener("keydown", (event) => this.onKey(event));
        addEventListener("resize", () => this.add({kind: "damage"}));
        page.canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        page.canvas.addEventListener("wheel", (event) => this.onWheel(event), {passive: false});
        for (const type of /** @type {const} */ (["down", "move", "up", "cancel", "leave"]))
            page.canvas.addEventListener(`pointer${type}`, (event) =>
                event.pointerType === "touch" ? this.onFinger(type, event) : this.onMouse(type, event));
    }

    /** @param {Input[]} inputs */
    add(...inputs) {
        if (page.failed)
            return;
        this.queue.push(...inputs);
        page.wake();
    }

    take() {
        this.taken = this.queue.shift() || {kind: "damage"};
    }

    /**
     * A field that the input lacks is empty, which as a number is 0.
     * @param {string} name
     */
    field(name) {
        return this.taken[/** @type {keyof Input} */ (name)] || "";
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const {key, code, repeat} = event;
        const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
        const letter = /^[ -~]$/.test(key) ? key : code.replace("Key", "");
        const browsers = control ? !CONTROL_KEYS.test(letter) : /^F\d/.test(key) || (event.altKey && key.length > 1);
        if (browsers || page.failed)
            return;
        event.preventDefault();
        this.add({kind: "key", key, code, repeat, control, shift: event.shiftKey});
    }

    /** @param {WheelEvent} event */
    onWheel(event) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
        const pinched = event.ctrlKey && Math.abs(pixels) < PINCH_PIXELS_PER_E / 2;
        const factor = Math.exp(-pixels / (pinched ? PINCH_PIXELS_PER_E : WHEEL_PIXELS_PER_E));
        this.add({kind: "move", ...placeOf(event)}, {kind: "zoom", factor});
    }

    /**
     * @param {string} type
     * @param {PointerEvent} event
     */
    onMouse(type, event) {
        const shift = event.shiftKey;
        if (type !== "cancel")
            this.add(type === "leave" ? {kind: "leave"} : {kind: "move", ...placeOf(event), shift});
        if (type === "down") {
            page.canvas.setPointerCapture(event.pointerId);
            this.add({kind: "press", main: event.button === 0, shift});
        } else if (type === "up" || type === "cancel") {
            this.add({kind: "release"});
        }
    }

    /**
     * @param {string} type
     * @param {PointerEvent} event
     */
    onFinger(type, event) {
        const known = this.fingers.has(event.pointerId);
        if (type === "down" && this.fingers.size < 2)
            this.land(event.pointerId, placeOf(event));
        else if (type === "move" && known)
            this.slide(event.pointerId, placeOf(event));
        else if (known)
            this.lift(event.pointerId, type === "up");
    }

    /** The middle of the two fingers, and how far apart they are. */
    span() {
        const [one, other] = this.fingers.values();
        return {middle: {x: (one.x + other.x) / 2, y: (one.y + other.y) / 2}, width: Math.max(distance(one, other), 1)};
    }

    /**
     * @param {number} id
     * @param {Place} place
     */
    land(id, place) {
        this.fingers.set(id, place);
        clearTimeout(this.landingTimer);
        if (this.fingers.size === 1) {
            this.gesture = "landing";
            this.landing = place;
            this.landingTimer = setTimeout(() => this.pressLoneFinger(), LONE_FINGER_MILLISECONDS);
        } else {
            this.gesture = "pinching";
            this.add({kind: "release"}, {kind: "move", ...this.span().middle}, {kind: "press", main: false});
        }
    }

    pressLoneFinger() {
        if (this.gesture !== "landing")
            return;
        this.gesture = "dragging";
        this.add({kind: "move", ...this.landing}, {kind: "press", main: true});
    }

    /**
     * @param {number} id
     * @param {Place} place
     */
    slide(id, place) {
        const before = this.gesture === "pinching" ? this.span().width : 0;
        this.fingers.set(id, place);
        if (distance(place, this.landing) > LONE_FINGER_POINTS)
            this.pressLoneFinger();
        if (this.gesture === "dragging") {
            this.add({kind: "move", ...place});
        } else if (this.gesture === "pinching") {
            const {middle, width} = this.span();
            this.add({kind: "move", ...middle}, {kind: "zoom", factor: width / before});
        }
    }

    /**
     * The finger that stays after a pinch does nothing.
     * @param {number} id
     * @param {boolean} meant False if the browser took the finger for itself.
     */
    lift(id, meant) {
        this.fingers.delete(id);
        if (meant)
            this.pressLoneFinger();
        this.gesture = "none";
        this.add({kind: "release"}, {kind: "leave"});
    }

    chooseFile() {
        this.chooser.value = ""; // or the same file could not be chosen twice
        this.chooser.click();
    }

    /**
     * A file that cannot be read is left out of the program's folder, and the viewer then says that it cannot open it.
     * @param {FileList | null} files
     */
    async open(files) {
        if (!files || files.length === 0)
            return;
        const path = `./${files[0].name}`;
        try {
            FS.writeFile(path, new Uint8Array(await files[0].arrayBuffer()), {canOwn: true});
        } catch {
            if (FS.analyzePath(path).exists)
                FS.unlink(path);
        }
        this.add({kind: "drop", path});
    }
}

const input = new Inputs();
