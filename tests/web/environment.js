// Shows a test node's environment, which Emscripten otherwise hides.
/* global ENV, Module, process */
Module.preRun = [() => typeof ENV === "undefined" || Object.assign(ENV, process.env)];
