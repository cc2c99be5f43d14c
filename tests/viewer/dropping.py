"""Drops a file on a window, as a file manager does: by the XDND protocol, version 5."""

from Xlib import X, display
from Xlib.protocol import event


def drop(window_id, path):
    server = display.Display()
    atom = server.intern_atom
    target = server.create_resource_object("window", window_id)
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    for name, *data in (("XdndEnter", 5 << 24, atom("text/uri-list"), 0, 0),
                        ("XdndPosition", 0, 100 << 16 | 100, X.CurrentTime, atom("XdndActionCopy")),
                        ("XdndDrop", 0, X.CurrentTime, 0, 0)):
        target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=(32, [source.id, *data])))
    while (request := server.next_event()).type != X.SelectionRequest:
        pass
    request.requestor.change_property(request.property, request.target, 8, f"{path.as_uri()}\r\n".encode())
    request.requestor.send_event(event.SelectionNotify(time=request.time, requestor=request.requestor,
                                                       selection=request.selection, target=request.target,
                                                       property=request.property))
    while getattr(server.next_event(), "client_type", None) != atom("XdndFinished"):
        pass
    server.close()
