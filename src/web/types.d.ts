// For the type checker: what the page's scripts share, and what they use of Emscripten's.

/** In points from the canvas's top left corner. */
type Place = {x: number; y: number};

/** One event for the viewer: see bp_event in viewer/window.h. */
interface Input extends Partial<Place> {
    kind: "key" | "move" | "press" | "release" | "zoom" | "leave" | "drop" | "damage";
    /** These three are as in a KeyboardEvent. */
    key?: string;
    code?: string;
    repeat?: boolean;
    /** Ctrl, or a Mac's Command. */
    control?: boolean;
    shift?: boolean;
    /** Whether a press is of the left button. */
    main?: boolean;
    /** By which to zoom. */
    factor?: number;
    path?: string;
}

declare const Asyncify: {handleSleep(start: (resume: () => void) => void): void};
declare const FS: {
    analyzePath(path: string): {exists: boolean};
    chdir(path: string): void;
    readFile(path: string): Uint8Array;
    truncate(path: string, length: number): void;
    unlink(path: string): void;
    writeFile(path: string, bytes: Uint8Array, options: {canOwn: boolean}): void;
};
declare const HEAP32: Int32Array;
declare const LibraryManager: {library: object};
declare function UTF8ToString(pointer: number): string;
declare function allocateUTF8(text: string): number;
declare function mergeInto(library: object, functions: object): void;
declare function stringToUTF8(text: string, pointer: number, size: number): void;
