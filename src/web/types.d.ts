// Declarations for the type checker: the types that the page's scripts share, and the parts of Emscripten that they use.

/** In CSS pixels from the canvas's top left corner. */
type Point = {x: number; y: number};

/** One event for the viewer: see bp_event in viewer/window.h. */
interface Input extends Partial<Point> {
    kind: "key" | "move" | "press" | "release" | "zoom" | "leave" | "drop" | "damage";
    /** These three are as in a KeyboardEvent. */
    key?: string;
    code?: string;
    repeat?: boolean;
    /** Ctrl, or a Mac's Command. */
    control?: boolean;
    shift?: boolean;
    /** Whether the pressed button is the left one. */
    main?: boolean;
    /** The factor by which to zoom. */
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
