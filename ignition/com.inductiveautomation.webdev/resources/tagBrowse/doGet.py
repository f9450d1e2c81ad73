def doGet(request, session):
    # type: (dict, dict) -> dict
    from java.lang import Throwable

    def entry(found):
        # type: (dict) -> dict
        data_type = found.get("dataType")
        return {
            "name": found["name"],
            "fullPath": u"%s" % found["fullPath"],
            "tagType": u"%s" % found["tagType"],
            "dataType": None if data_type is None else u"%s" % data_type,
            "hasChildren": bool(found["hasChildren"]),
        }

    try:
        results = system.tag.browse(request["params"].get("root") or "", {}).getResults()
        return {"json": {"status": "ok", "tags": [entry(found) for found in results or []]}}
    except (Exception, Throwable) as error:
        request["servletResponse"].setStatus(500)
        return {"json": {"status": "error", "error": u"%s" % error}}
