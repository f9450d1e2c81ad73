# -*- coding: utf-8 -*-
"""Serves a WebDev project's handlers as a gateway would, with a stand-in for Ignition's `system` module.

Usage: jython gateway.py PROJECT. It prints the port that it listens on.
"""

import json
import os
import struct
import sys
import urlparse
from BaseHTTPServer import BaseHTTPRequestHandler, HTTPServer

import jarray
from java.lang import IllegalStateException, StringBuilder
from java.util import Date

RESOURCES = os.path.join(sys.argv[1], "com.inductiveautomation.webdev", "resources")
FOLDER = u"[default]Süd (2)/温度"


class Thing(object):
    def __init__(self, **attributes):
        self.__dict__.update(attributes)


class Quality(object):
    """Like a QualityCode, it is not a string."""

    def __init__(self, name):
        self.name = name

    def isGood(self):
        return self.name.startswith("Good")

    def __str__(self):
        return self.name


def float4(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def date(value):
    if not isinstance(value, Date):
        raise TypeError("not a date")
    return value


def tag(name, value, convert=None, quality="Good"):
    return (FOLDER + "/" + name).lower(), Thing(name=name, value=value, convert=convert, quality=quality)


TAGS = dict(
    [
        tag("On", False, bool),
        tag("Speed", 0.0, float4),
        tag("Count", 0, int),
        tag("Name", u"", type(u"")),
        tag("Samples", jarray.array([1, 2, 3], "i")),
        tag("Since", Date(1000)),
        tag("Due", None, date),
        tag("Stale", 1, quality="Bad_Stale"),
        tag("NaN", float("nan")),
    ]
)


def find(path, timeout):
    assert timeout < 10000, "a handler must give up before the client does"
    if path.endswith("Throws"):
        raise IllegalStateException("the provider is restarting")
    return TAGS.get(path.lower())


def read_blocking(paths, timeout):
    if paths[0].endswith(".dataType"):
        owner = find(paths[0][: -len(".dataType")], timeout)
        return [Thing(value=StringBuilder("DateTime" if owner and owner.convert is date else "String"))]
    found = find(paths[0], timeout) or Thing(value=None, quality='Bad_NotFound("no such tag")')
    return [Thing(value=found.value, quality=Quality(found.quality), timestamp=Date())]


def write_blocking(paths, values, timeout):
    found = find(paths[0], timeout)
    if not (found and found.convert):
        return [Quality("Bad_ReadOnly" if found else "Bad_NotFound")]
    try:
        found.value = found.convert(values[0])
    except (TypeError, ValueError, struct.error):
        return [Quality("Error_TypeConversion")]
    return [Quality("Good")]


def browse(root, _filter):
    """As on a gateway, paths and types are Java objects, and a folder that is not there gives None."""
    results = [
        {
            "name": found.name,
            "fullPath": StringBuilder(FOLDER + "/" + found.name),
            "tagType": StringBuilder("AtomicTag"),
            "dataType": StringBuilder("Float4"),
            "hasChildren": False,
        }
        for found in TAGS.values()
    ]
    return Thing(getResults=lambda: results if root == FOLDER else None)


SYSTEM = Thing(
    tag=Thing(readBlocking=read_blocking, writeBlocking=write_blocking, browse=browse),
    util=Thing(getVersion=lambda: StringBuilder("8.1 (stand-in)")),
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.serve("doGet", None)

    def do_POST(self):
        self.serve("doPost", json.loads(self.rfile.read(int(self.headers["Content-Length"])).decode("utf-8")))

    def serve(self, verb, data):
        url = urlparse.urlparse(self.path)
        params = dict((key, value.decode("utf-8")) for key, value in urlparse.parse_qsl(url.query))
        with open(os.path.join(RESOURCES, url.path.rsplit("/", 1)[1], verb + ".py")) as source:
            scope = {"system": SYSTEM}
            exec(source.read(), scope)
        statuses = [200]
        request = {"params": params, "data": data, "servletResponse": Thing(setStatus=statuses.append)}
        body = json.dumps(scope[verb](request, {})["json"], allow_nan=False)
        self.send_response(statuses[-1])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


SERVER = HTTPServer(("127.0.0.1", 0), Handler)
sys.stdout.write(json.dumps({"port": SERVER.socket.getsockname()[1]}) + "\n")
sys.stdout.flush()
SERVER.serve_forever()
