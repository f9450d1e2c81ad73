def doGet(request, session):
    # type: (dict, dict) -> dict
    from java.lang import Throwable

    reply = {"status": "ok", "gateway": u"unknown", "version": u"unknown"}
    try:
        reply["version"] = u"%s" % system.util.getVersion()
        reply["gateway"] = u"%s" % system.tag.readBlocking(["[System]Gateway/SystemName"], 5000)[0].value
    except (Exception, Throwable) as error:
        # A security zone may hide the System provider, and the other tags can be used all the same.
        reply["note"] = u"%s" % error
    return {"json": reply}
