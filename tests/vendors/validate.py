"""Checks recorded exchanges against the definitions in the anthropic, openai and botocore packages."""

import base64
import collections.abc
import json
import sys
import types
import typing
from pathlib import Path
from typing import Any

import anthropic
import botocore.session
import typing_extensions
from anthropic.types import ErrorResponse, Message, message_create_params
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.validate import validate_parameters
from openai.types import ErrorObject
from openai.types.chat import ChatCompletion, completion_create_params

Exchange = dict[str, Any]

REQUIRED: tuple[object, ...] = (typing_extensions.Required,)


def fits(value: object, hint: Any) -> bool:
    """Whether JSON is of a request type. Unlike pydantic, this refuses unknown keys and reads lazy lists."""
    origin, arguments = typing_extensions.get_origin(hint), typing_extensions.get_args(hint)
    if origin in (typing_extensions.Required, typing_extensions.Annotated):
        return fits(value, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, option) for option in arguments)
    if origin in (typing.Literal, typing_extensions.Literal):
        return value in arguments
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        return isinstance(value, list) and all(fits(item, arguments[0]) for item in value)
    if typing_extensions.is_typeddict(hint):
        fields = typing_extensions.get_type_hints(hint, include_extras=True)
        required = {name for name, field in fields.items() if typing_extensions.get_origin(field) in REQUIRED}
        if not isinstance(value, dict) or not required <= value.keys() <= fields.keys():
            return False
        return all(fits(item, fields[name]) for name, item in value.items())
    plain = origin or hint
    return plain in (object, dict, str, int, float, bool, type(None)) and isinstance(value, plain)


def require_request(request: dict[str, Any], hint: Any) -> None:
    assert fits(request, hint), f"the request does not fit {hint.__name__}"
    assert not fits({**request, "invented": 1}, hint), "the check accepts anything"


def check_anthropic(exchange: Exchange) -> None:
    require_request(json.loads(exchange["request"]), message_create_params.MessageCreateParamsNonStreaming)
    client = anthropic.Anthropic(api_key=exchange["key"], base_url="http://127.0.0.1:9")
    assert exchange["headers"]["anthropic-version"] == client.default_headers["anthropic-version"]
    assert exchange["headers"]["x-api-key"] == exchange["key"]
    (Message if exchange["status"] == 200 else ErrorResponse).model_validate(exchange["reply"])


def check_openai(exchange: Exchange) -> None:
    require_request(json.loads(exchange["request"]), completion_create_params.CompletionCreateParamsNonStreaming)
    assert exchange["headers"]["authorization"] == f"Bearer {exchange['key']}"
    if exchange["status"] == 200:
        ChatCompletion.model_validate(exchange["reply"])
    else:
        ErrorObject.model_validate(exchange["reply"]["error"])


CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("Converse")


def check_bedrock(exchange: Exchange) -> None:
    request = json.loads(exchange["request"])
    for block in request["messages"][0]["content"]:
        if "image" in block:
            block["image"]["source"]["bytes"] = base64.b64decode(block["image"]["source"]["bytes"])
    model = exchange["path"].split("/")[2]
    assert exchange["path"] == CONVERSE.http["requestUri"].format(modelId=model)
    validate_parameters({**request, "modelId": model}, CONVERSE.input_shape)
    check_signature(exchange)
    if exchange["status"] == 200:
        validate_parameters(exchange["reply"], CONVERSE.output_shape)
        assert exchange["reply"]["stopReason"] in CONVERSE.output_shape.members["stopReason"].enum
    else:
        assert exchange["status"] in [shape.metadata["error"]["httpStatusCode"] for shape in CONVERSE.error_shapes]


def check_signature(exchange: Exchange) -> None:
    headers = exchange["headers"]
    url = f"http://{headers['host']}{exchange['path']}"
    request = AWSRequest("POST", url, {"x-amz-date": headers["x-amz-date"]}, exchange["request"].encode())
    request.context["timestamp"] = headers["x-amz-date"]
    signer = SigV4Auth(Credentials(exchange["key"], exchange["key"]), CONVERSE.service_model.signing_name, "eu-west-1")
    expected = signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request)
    assert headers["authorization"].endswith(f"Signature={expected}"), "botocore signs this request differently"


def main() -> None:
    checks = {"anthropic": check_anthropic, "openai": check_openai, "bedrock": check_bedrock}
    exchanges = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    assert {exchange["api"] for exchange in exchanges} == checks.keys()
    for exchange in exchanges:
        checks[exchange["api"]](exchange)


if __name__ == "__main__":
    main()
