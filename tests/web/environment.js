// Passes node's environment variables to a test program. Emscripten otherwise hides them.
/* global ENV, Module, process */
Module.preRun = [() => typeof ENV === "undefined" || Object.assign(ENV, process.env)];
