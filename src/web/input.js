// Turns the browser's events into a queue of inputs, which web/window.c reads and converts to the viewer's events. One
// finger acts as the left button. Two fingers act as the right button and the wheel, so they pan and zoom at once.
/* exported input */
/* global FS, page */
"use strict";

const WHEEL_PIXELS_PER_E = 550; // scrolling this far zooms by a factor of e, so a usual notch of 100 zooms by 1.2
const PINCH_PIXELS_PER_E = 100; // the same for a touchpad's pinch, which arrives as a wheel event with Ctrl
const PIXELS_PER_LINE = 33;

// A finger counts as a press only after it has stayed this long, moved this far, or lifted. Otherwise the first finger
// of a pinch would apply the tool.
const LONE_FINGER_MILLISECONDS = 120;
const LONE_FINGER_PIXELS = 12;

const CONTROL_KEYS = /^[osyz]$/i; // the viewer's shortcuts; other Ctrl combinations are left to the browser

/** @type {(event: MouseEvent) => Point} */
const pointOf = (event) => ({x: event.clientX, y: event.clientY});

/** @type {(one: Point, other: Point) => number} */
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

class InputQueue {
    constructor() {
        /** @type {Input[]} */
        this.queue = [];
        /** @type {Input} */
        this.current = {kind: "damage"};
        /** @type {Map<number, Point>} The fingers on the screen, at most two, by their ids. */
        this.fingers = new Map();
        /** @type {"none" | "waiting" | "dragging" | "pinching"} */
        this.gesture = "none";
        this.firstTouch = {x: 0, y: 0};
        this.pressTimer = 0;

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
        this.current = this.queue.shift() || {kind: "damage"};
    }

    /**
     * Returns a property of the current input. A missing one is an empty string, which as a number is 0.
     * @param {string} name
     */
    property(name) {
        return this.current[/** @type {keyof Input} */ (name)] || "";
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const {key, code, repeat} = event;
        const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
        // For a key that types no printable ASCII character, use its letter on a US keyboard. `reserved` keys are left
        // to the browser: function keys, Alt with a named key such as an arrow, and most Ctrl combinations.
        const letter = /^[ -~]$/.test(key) ? key : code.replace("Key", "");
        const reserved = control ? !CONTROL_KEYS.test(letter) : /^F\d/.test(key) || (event.altKey && key.length > 1);
        if (reserved || page.failed)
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
        this.add({kind: "move", ...pointOf(event)}, {kind: "zoom", factor});
    }

    /**
     * @param {string} type
     * @param {PointerEvent} event
     */
    onMouse(type, event) {
        const shift = event.shiftKey;
        if (type !== "cancel")
            this.add(type === "leave" ? {kind: "leave"} : {kind: "move", ...pointOf(event), shift});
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
            this.onFingerDown(event.pointerId, pointOf(event));
        else if (type === "move" && known)
            this.onFingerMove(event.pointerId, pointOf(event));
        else if (known)
            this.onFingerUp(event.pointerId, type === "up");
    }

    /** Returns the midpoint of the two fingers, and the distance between them. */
    span() {
        const [one, other] = this.fingers.values();
        return {middle: {x: (one.x + other.x) / 2, y: (one.y + other.y) / 2}, width: Math.max(distance(one, other), 1)};
    }

    /**
     * @param {number} id
     * @param {Point} point
     */
    onFingerDown(id, point) {
        this.fingers.set(id, point);
        clearTimeout(this.pressTimer);
        if (this.fingers.size === 1) {
            this.gesture = "waiting";
            this.firstTouch = point;
            this.pressTimer = setTimeout(() => this.pressLoneFinger(), LONE_FINGER_MILLISECONDS);
        } else {
            this.gesture = "pinching";
            this.add({kind: "release"}, {kind: "move", ...this.span().middle}, {kind: "press", main: false});
        }
    }

    pressLoneFinger() {
        if (this.gesture !== "waiting")
            return;
        this.gesture = "dragging";
        this.add({kind: "move", ...this.firstTouch}, {kind: "press", main: true});
    }

    /**
     * @param {number} id
     * @param {Point} point
     */
    onFingerMove(id, point) {
        const before = this.gesture === "pinching" ? this.span().width : 0;
        this.fingers.set(id, point);
        if (distance(point, this.firstTouch) > LONE_FINGER_PIXELS)
            this.pressLoneFinger();
        if (this.gesture === "dragging") {
            this.add({kind: "move", ...point});
        } else if (this.gesture === "pinching") {
            const {middle, width} = this.span();
            this.add({kind: "move", ...middle}, {kind: "zoom", factor: width / before});
        }
    }

    /**
     * Ends the gesture. A finger that stays down after a pinch does nothing.
     * @param {number} id
     * @param {boolean} lifted False if the browser cancelled the touch.
     */
    onFingerUp(id, lifted) {
        this.fingers.delete(id);
        if (lifted)
            this.pressLoneFinger();
        this.gesture = "none";
        this.add({kind: "release"}, {kind: "leave"});
    }

    chooseFile() {
        this.chooser.value = ""; // otherwise choosing the same file again would fire no event
        this.chooser.click();
    }

    /**
     * Copies a file into Emscripten's file system, and queues it as dropped. If the file cannot be read, no copy is
     * left, and the viewer reports that it cannot open it.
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

const input = new InputQueue();
