def doPost(request, session):
    # type: (dict, dict) -> dict
    from java.lang import Throwable
    from java.time import OffsetDateTime
    from java.time.format import DateTimeParseException
    from java.util import Date

    def for_tag(path, value):
        # type: (str, object) -> object
        """JSON has no dates, so a DateTime tag's new value comes as ISO text."""
        if not isinstance(value, (type(u""), str)):
            return value
        try:
            instant = OffsetDateTime.parse(value).toInstant()
        except DateTimeParseException:
            return value
        data_type = system.tag.readBlocking([path + ".dataType"], 2000)[0].value
        return Date(instant.toEpochMilli()) if u"%s" % data_type == "DateTime" else value

    body = request["data"]
    if not hasattr(body, "keys") or not body.get("path") or "value" not in body:
        request["servletResponse"].setStatus(400)
        return {"json": {"status": "error", "error": "the body must be JSON with a path and a value"}}
    path = body["path"]
    try:
        # Shorter than the client's timeout, so that the client learns what became of the write.
        quality = system.tag.writeBlocking([path], [for_tag(path, body["value"])], 5000)[0]
        reply = {"status": "ok", "path": path, "quality": u"%s" % quality}
        if not quality.isGood():
            reply.update(status="error", error=u"the quality is %s" % quality)
        return {"json": reply}
    except (Exception, Throwable) as error:
        request["servletResponse"].setStatus(500)
        return {"json": {"status": "error", "path": path, "error": u"%s" % error}}
