"""Parses logged calls strictly with the protobuf classes of Yandex Cloud's own SDK.

A call's request and reply types come from the HTTP bindings in the vendor's service descriptors,
so a path that the vendor does not publish has no mapping.
"""

import re
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from urllib.parse import parse_qsl, unquote, urlsplit

from google.api import annotations_pb2
from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass
from google.rpc import status_pb2

from conformance.samples import Nonconforming

SERVICES = [
    "compute.v1.disk_type",
    "compute.v1.instancegroup.instance_group",
    "compute.v1.gpu_cluster",
    "compute.v1.placement_group",
    "compute.v1.reserved_instance_pool",
    "compute.v1.zone",
    "dns.v1.dns_zone",
    "iam.v1.iam_token",
    "iam.v1.service_account",
    "iam.v1.user_account",
    "k8s.v1.cluster",
    "k8s.v1.node_group",
    "k8s.v1.version",
    "operation.operation",
    "quotamanager.v1.quota_limit",
    "resourcemanager.v1.cloud",
    "resourcemanager.v1.folder",
    "vpc.v1.network",
    "vpc.v1.security_group",
    "vpc.v1.subnet",
]
# Registers the types that a deletion's response and an error's details hold.
import_module("google.protobuf.empty_pb2")
import_module("google.rpc.error_details_pb2")


def _bindings():
    for name in SERVICES:
        services = import_module(f"yandex.cloud.{name}_service_pb2").DESCRIPTOR.services_by_name
        for method in (method for service in services.values() for method in service.methods):
            rule = method.GetOptions().Extensions[annotations_pb2.http]
            if verb := rule.WhichOneof("pattern"):
                path = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/:]+)", getattr(rule, verb))
                yield verb.upper(), path, rule.body, method


BINDINGS = list(_bindings())


def _parameters(query: str) -> Iterator[dict]:
    """A dotted name, such as `resource.id`, is a field of an inner message."""
    for name, value in parse_qsl(query, keep_blank_values=True):
        yield reduce(lambda inner, key: {key: inner}, reversed(name.split(".")), value)


def check_request(verb: str, target: str, body: dict | None) -> MethodDescriptor:
    url = urlsplit(target)
    for bound_verb, path, takes_body, method in BINDINGS:
        if verb != bound_verb or not (match := re.fullmatch(path, url.path)):
            continue
        if bool(takes_body) != (body is not None):
            raise Nonconforming(
                f"{method.full_name} {'needs a' if takes_body else 'takes no'} body"
            )
        request = GetMessageClass(method.input_type)()
        variables = {name: unquote(value) for name, value in match.groupdict().items()}
        for part in [variables, *_parameters(url.query), body or {}]:
            ParseDict(part, request)
        if verb == "PATCH":
            mask = request.update_mask
            if not mask.paths or not mask.IsValidForDescriptor(method.input_type):
                raise Nonconforming(f"The mask {mask.paths} does not fit {method.full_name}")
        return method
    raise Nonconforming(f"No mapping for {verb} {url.path}")


def check_reply(method: MethodDescriptor, status: int, reply: dict) -> None:
    ParseDict(
        reply, GetMessageClass(method.output_type)() if status == 200 else status_pb2.Status()
    )


def writable(message: Descriptor) -> Iterator[str]:
    """The JSON path of each value that a request may carry. A map is one value."""
    for field in message.fields:
        inner = field.message_type
        own = inner and inner.fields and not inner.full_name.startswith("google.protobuf.")
        if own and not inner.GetOptions().map_entry:
            yield from (f"{field.json_name}.{path}" for path in writable(inner))
        else:
            yield field.json_name
