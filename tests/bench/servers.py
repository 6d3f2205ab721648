"""Loopback stand-ins for a hosted model and for Lambda's runtime."""

import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Quiet(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(handler: type[Quiet]) -> str:
    ThreadingHTTPServer.request_queue_size = 64
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"127.0.0.1:{server.server_port}"


def slow_model(seconds: float) -> str:
    """An OpenAI-compatible server that finds every frame clean. Gives its URL."""

    class Model(Quiet):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            fields = request["response_format"]["json_schema"]["schema"]["properties"]
            answer = {
                name: field.get("enum", [False if field["type"] == "boolean" else ""])[0]
                for name, field in fields.items()
            }
            answer["subtitle_text"] = json.loads(request["messages"][1]["content"][-1]["text"]).get("subtitle", "")
            time.sleep(seconds)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps(
                    {"choices": [{"finish_reason": "stop", "message": {"content": json.dumps(answer)}}]}
                ).encode()
            )

    return f"http://{serve(Model)}"


def start_up_seconds(bootstrap: Path) -> float:
    """From starting a function to its first request for work."""
    asked = threading.Event()

    class Runtime(Quiet):
        def do_GET(self) -> None:
            asked.set()
            time.sleep(5)

    address = serve(Runtime)
    addresses = {"films_bucket": "films", "state_bucket": "state", "dead_letters_url": f"http://{address}/dead-letters"}
    environment = {name: os.environ[name] for name in ("SSL_CERT_FILE",) if name in os.environ} | {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": f"http://{address}",
        "AWS_LAMBDA_RUNTIME_API": address,
        "AWS_LAMBDA_FUNCTION_NAME": "scorer",
        "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "512",
        "AWS_LAMBDA_FUNCTION_VERSION": "1",
        "FRAMEAUDIT_JUDGE": "bedrock",
        "FRAMEAUDIT_ADDRESSES": json.dumps(addresses),
    }
    began = time.monotonic()
    with subprocess.Popen([bootstrap], env=environment) as function:
        started = asked.wait(10)
        seconds = time.monotonic() - began
        function.kill()
    if not started:
        raise TimeoutError(f"{bootstrap} never asked for work")
    return seconds
