"""Checks logged calls strictly against the discovery documents in Google's own Python client."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from urllib.parse import parse_qsl, unquote, urlsplit

from googleapiclient.discovery_cache import get_static_doc

from conformance.samples import Nonconforming

APIS = {"compute": "v1", "gkeonprem": "v1", "cloudresourcemanager": "v3"}
TYPES = {"string": [str], "integer": [int], "number": [int, float], "boolean": [bool]}
FORMATS = {
    "int64": r"-?\d+",
    "uint64": r"\d+",
    "byte": r"[\w+/-]*={0,2}",
    "google-datetime": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)",
}

# The one departure. The published document is of a dated version of Compute, in which partial
# success is always on. Nodeyard names no version, and so gets the classic one, which must be asked.
CLASSIC_AGGREGATED_LIST = {"returnPartialSuccess": {"location": "query", "type": "boolean"}}


@cache
def document(api: str) -> dict:
    return json.loads(get_static_doc(api, APIS[api]))


@dataclass
class Method:
    api: str
    spec: dict
    path: re.Pattern

    @property
    def id(self) -> str:
        return ".".join(self.spec["id"].split(".")[-2:])


@cache
def _methods() -> list[Method]:
    def walk(api: str, resource: dict) -> Iterator[Method]:
        for spec in resource.get("methods", {}).values():
            path = "/" + document(api)["servicePath"] + spec.get("flatPath", spec["path"])
            yield Method(api, spec, re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/:]+)", path)))
        for child in resource.get("resources", {}).values():
            yield from walk(api, child)

    return [method for api in APIS for method in walk(api, document(api))]


def check_request(verb: str, target: str, body: dict | None) -> Method:
    url = urlsplit(target)
    for method in _methods():
        if method.spec["httpMethod"] == verb and (match := method.path.fullmatch(url.path)):
            break
    else:
        raise Nonconforming(f"No method for {verb} {url.path}")

    query = dict(parse_qsl(url.query, keep_blank_values=True))
    _check_parameters(method, match.groupdict(), query)
    schema = method.spec.get("request")
    if bool(schema) != (body is not None):
        raise Nonconforming(f"{method.id} {'needs a' if schema else 'takes no'} body")
    if schema:
        check_value(method.api, schema, body, schema["$ref"], sent=True)
    for path in query["updateMask"].split(",") if "updateMask" in query else []:
        camel = re.sub(r"_(\w)", lambda it: it[1].upper(), path)
        if not any(f"{it}.".startswith(f"{camel}.") for it in writable(method.api, schema["$ref"])):
            raise Nonconforming(f"The mask names {path}, which {schema['$ref']} cannot be given")
    return method


def _check_parameters(method: Method, variables: dict, query: dict) -> None:
    known = document(method.api)["parameters"] | method.spec.get("parameters", {})
    if method.id.endswith(".aggregatedList"):
        known |= CLASSIC_AGGREGATED_LIST
    for name, spec in known.items():
        if spec["location"] == "query" and spec.get("required") and name not in query:
            raise Nonconforming(f"{method.id} needs the parameter {name}")
        if name in variables:
            check_value(method.api, spec, unquote(variables[name]), name)
    for name, text in query.items():
        if known.get(name, {}).get("location") != "query":
            raise Nonconforming(f"{method.id} has no parameter {name}")
        literal = known[name]["type"] != "string" and re.fullmatch(r"\d+|true|false", text)
        check_value(method.api, known[name], json.loads(text) if literal else text, name)


def check_reply(method: Method, status: int, reply: dict) -> None:
    if status == 200:
        check_value(method.api, method.spec["response"], reply, method.spec["response"]["$ref"])
    # The documents do not describe the envelope of an error.
    elif list(reply) != ["error"] or reply["error"].get("code") != status:
        raise Nonconforming(f"{method.id} answered {status} without Google's envelope")


def check_value(api: str, schema: dict, value: object, at: str, sent: bool = False) -> None:
    def demand(holds: object, fault: str) -> None:
        if not holds:
            raise Nonconforming(f"{at} {fault}")

    demand(not (sent and _is_output(schema)), "is output only")
    schema = _resolved(api, schema)
    if schema["type"] == "array":
        demand(isinstance(value, list), "is not an array")
        for item in value:
            check_value(api, schema["items"], item, at, sent)
    elif schema["type"] == "object":
        demand(isinstance(value, dict), "is not an object")
        packed = value.get("@type", "").rpartition(".")[2]
        if packed in document(api)["schemas"] and "properties" not in schema:
            schema = document(api)["schemas"][packed]
            value = {key: member for key, member in value.items() if key != "@type"}
        for key, member in value.items():
            own = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
            demand(own, f"has no field {key}")
            # As in any JSON merge patch, null removes an entry of a map.
            if not (sent and member is None and "properties" not in schema):
                check_value(api, own, member, f"{at}.{key}", sent)
    elif schema["type"] != "any":
        demand(type(value) in TYPES[schema["type"]], f"is {value!r}, not of type {schema['type']}")
        demand(value in schema.get("enum", [value]), f"cannot be {value}")
        for pattern in filter(None, [schema.get("pattern"), FORMATS.get(schema.get("format"))]):
            demand(re.fullmatch(pattern, value), f"is {value!r}, which does not match {pattern}")


def _resolved(api: str, schema: dict) -> dict:
    return document(api)["schemas"][schema["$ref"]] if "$ref" in schema else schema


def _is_output(schema: dict) -> bool:
    marked = re.match(r"\[?output only", schema.get("description", ""), re.IGNORECASE)
    return bool(schema.get("readOnly") or marked)


def writable(api: str, name: str) -> set[str]:
    """The path of each value that a request may carry in a resource. A map is one value."""

    def leaves(schema: dict, path: list[str]) -> Iterator[str]:
        inner = _resolved(api, schema.get("items", schema))
        if not _is_output(schema):
            if "properties" not in inner:
                yield ".".join(path)
            for key, member in inner.get("properties", {}).items():
                yield from leaves(member, [*path, key])

    return set(leaves({"$ref": name}, []))
