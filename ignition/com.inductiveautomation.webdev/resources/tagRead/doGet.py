def doGet(request, session):
    # type: (dict, dict) -> dict
    from java.lang import Throwable
    from java.util import Date

    def plain(value):
        # type: (object) -> object
        """A tag's value as something that JSON can hold."""
        if isinstance(value, float) and (value != value or abs(value) == float("inf")):
            raise ValueError("the value is %r, which JSON cannot hold" % value)
        if value is None or isinstance(value, (bool, int, type(2**64), float, type(u""), str)):
            return value
        if isinstance(value, Date):
            return u"%s" % value.toInstant()
        if hasattr(value, "keys") and hasattr(value, "get"):
            return dict((u"%s" % key, plain(value.get(key))) for key in value.keys())
        if hasattr(value, "__iter__") or hasattr(value, "typecode"):
            return [plain(item) for item in value]  # type: ignore[attr-defined]
        return u"%s" % value

    path = request["params"].get("path")
    if not path:
        request["servletResponse"].setStatus(400)
        return {"json": {"status": "error", "error": "the query needs a path"}}
    try:
        # Shorter than the client's timeout, so that a slow device is reported as a quality.
        tag = system.tag.readBlocking([path], 5000)[0]
        quality = u"%s" % tag.quality
        reply = {"status": "ok", "path": path, "value": plain(tag.value), "quality": quality}
        reply["timestamp"] = plain(tag.timestamp)
        if not tag.quality.isGood():
            reply.update(status="error", error=u"the quality is " + quality)
        return {"json": reply}
    except (Exception, Throwable) as error:
        request["servletResponse"].setStatus(500)
        return {"json": {"status": "error", "path": path, "error": u"%s" % error}}
