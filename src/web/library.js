// Defines the functions of page.h, which C calls. Each converts between C's pointers and JavaScript's values, and
// leaves the work to page.js or input.js. Emscripten copies these functions into the script that it generates. A
// pointer is a byte offset, so HEAP32[pointer >> 2] is the 32-bit value that it points to.
/* global Asyncify, FS, HEAP32, LibraryManager, UTF8ToString, allocateUTF8, input, mergeInto, page, stringToUTF8 */

mergeInto(LibraryManager.library, {
    /** @type {(index: number, name: number, value: number) => boolean} */
    bp_page_parameter: function (index, name, value) {
        const parameter = page.parameters[index];
        if (!parameter)
            return false;
        const texts = parameter.map((text) => allocateUTF8(text)); // allocate first, since that may replace HEAP32
        HEAP32[name >> 2] = texts[0];
        HEAP32[value >> 2] = texts[1];
        return true;
    },

    /** @type {(message: number) => void} */
    bp_page_fail: function (message) {
        page.fail(UTF8ToString(message));
    },

    bp_page_has_failed: function () {
        return page.failed;
    },

    /** @type {(title: number, unsaved: number) => void} */
    bp_page_set_title: function (title, unsaved) {
        page.setTitle(UTF8ToString(title), Boolean(unsaved));
    },

    /** @type {(width: number, height: number) => number} */
    bp_page_fit_canvas: function (width, height) {
        page.fitCanvas();
        HEAP32[width >> 2] = page.canvas.width;
        HEAP32[height >> 2] = page.canvas.height;
        return devicePixelRatio;
    },

    bp_page_present: function () {
        page.present();
    },

    bp_page_is_pending: function () {
        return page.pending;
    },

    /** @type {(seconds: number) => void} */
    bp_page_sleep: function (seconds) {
        Asyncify.handleSleep((resume) => page.sleep(seconds, resume));
    },

    bp_page_has_input: function () {
        return input.queue.length > 0;
    },

    bp_page_take_input: function () {
        input.take();
    },

    /** @type {(property: number) => number} */
    bp_page_input_number: function (property) {
        return Number(input.property(UTF8ToString(property)));
    },

    /** @type {(property: number, text: number, size: number) => void} */
    bp_page_input_text: function (property, text, size) {
        stringToUTF8(String(input.property(UTF8ToString(property))), text, size);
    },

    bp_page_choose_file: function () {
        input.chooseFile();
    },

    /** @type {(path: number) => void} */
    bp_page_download: function (path) {
        const name = UTF8ToString(path);
        page.download(name, FS.readFile(name));
        FS.truncate(name, 0);
    },
});
