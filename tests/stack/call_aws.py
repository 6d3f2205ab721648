"""Makes one AWS call. The arguments are the service, the operation and the request as JSON."""

import json
import sys

import boto3


def main() -> None:
    service, operation, request = sys.argv[1:]
    reply = getattr(boto3.client(service), operation)(**json.loads(request))
    print(json.dumps(reply, default=lambda value: value.read().decode() if hasattr(value, "read") else str(value)))


if __name__ == "__main__":
    main()
