def doPost(request, session):
    # type: (dict, dict) -> dict
    from java.lang import Throwable

    body = request["data"]
    if not hasattr(body, "keys") or not body.get("path") or "value" not in body:
        request["servletResponse"].setStatus(400)
        return {"json": {"status": "error", "error": "the body must be JSON with a path and a value"}}
    path = body["path"]
    try:
        # Shorter than the client's timeout, so that the client learns what became of the write.
        quality = system.tag.writeBlocking([path], [body["value"]], 5000)[0]
        reply = {"status": "ok", "path": path, "quality": u"%s" % quality}
        if not quality.isGood():
            reply.update(status="error", error=u"the quality is %s" % quality)
        return {"json": reply}
    except (Exception, Throwable) as error:
        request["servletResponse"].setStatus(500)
        return {"json": {"status": "error", "path": path, "error": u"%s" % error}}
