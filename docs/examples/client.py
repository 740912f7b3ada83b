"""Writes a project's agent files into the current folder, from a Flicker server on this machine.

usage: FLICKER_API_KEY=... python client.py HOST:PORT PROJECT

It needs the modules that grpc_tools.protoc generates from proto/flicker/v1; docs/embedding.md has the command.
It only creates files. It prints the config keys, which must be merged into files that are the user's.
"""

import os
import sys
from collections import defaultdict
from pathlib import Path

import grpc
from flicker.v1 import library_pb2 as api
from flicker.v1.library_pb2_grpc import LibraryServiceStub


def repo_file(path: str, inspected: bool) -> api.RepoFile:
    return api.RepoFile(path=path, text=Path(path).read_text(encoding="utf-8-sig") if inspected else None)


def create(wanted: api.WantedFile, content: bytes) -> None:
    path = Path(wanted.path)
    if path.exists() or not path.resolve().is_relative_to(Path.cwd().resolve()):
        print(f"left {path}")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(0o755 if wanted.executable else 0o644)
    print(f"wrote {path}")


def main(address: str, project: str) -> None:
    # For a server on another machine, use grpc.secure_channel.
    library = LibraryServiceStub(grpc.insecure_channel(address))
    credential = [("authorization", f"Bearer {os.environ['FLICKER_API_KEY']}")]

    known = library.ListHarnesses(api.ViewRequest(), metadata=credential)
    facts = [repo_file(path, path in known.inspected_paths) for path in known.paths if Path(path).exists()]
    wanted = library.ProjectCheckout(api.ProjectCheckoutRequest(project=project, files=facts), metadata=credential)

    contents: defaultdict[str, bytearray] = defaultdict(bytearray)
    stored = [file.digest for file in wanted.files if not file.HasField("content")]
    for message in library.ReadContents(api.ReadContentsRequest(digests=stored), metadata=credential):
        for piece in message.pieces:
            contents[piece.digest] += piece.content

    for file in wanted.files:
        create(file, file.content if file.HasField("content") else bytes(contents[file.digest]))
    for key in wanted.keys:
        print(f"{key.mode} {'.'.join(key.key)} = {key.value_json} in {key.path}")
    for gap in wanted.gaps:
        print(gap, file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
