def doGet(request, session):
    # type: (dict, dict) -> dict
    from java.lang import Throwable

    try:
        name = system.tag.readBlocking(["[System]Gateway/SystemName"], 5000)[0].value
        version = u"%s" % system.util.getVersion()
        return {"json": {"status": "ok", "gateway": name, "version": version}}
    except (Exception, Throwable) as error:
        request["servletResponse"].setStatus(500)
        return {"json": {"status": "error", "error": u"%s" % error}}
