#!/usr/bin/env python3
"""Push a file to this project's Hubbub hub, as the next version of a document.

`hubbub onboard` rewrites this script. It holds no secret, so it can be committed.
"""

from __future__ import annotations

import argparse
import ipaddress
import json
import os
import ssl
import subprocess
import sys
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

HUB_URL = "@URL@"
SPACE_ID = "@SPACE_ID@"
PROJECT_NAME = "@PROJECT_NAME@"
PROJECT_ID = "@PROJECT_ID@"

ROOT = (Path(__file__).resolve().parent / "@ROOT@").resolve()
STATE = ROOT / ".kiro" / "nexus-state.json"
CREDENTIALS = Path(".hubbub", "credentials.json")


class Failure(Exception):
    """What went wrong and what to do, with the hub's refusal if there was one."""

    def __init__(self, message: str, code: str = "", details: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details or {}


class NoRedirects(request.HTTPRedirectHandler):
    """urllib would take the token along to wherever a redirect points."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


@dataclass
class Hub:
    url: str
    token: str
    project_id: str

    def call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        data = None if body is None else json.dumps(body, ensure_ascii=False).encode()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        opener = request.build_opener(NoRedirects, request.ProxyHandler({} if is_local(self.url) else None))
        try:
            with opener.open(request.Request(f"{self.url}/api{path}", data, headers), timeout=120) as response:
                return json.load(response)
        except HTTPError as error:
            raise self.refusal(error) from None
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, (BrokenPipeError, ConnectionResetError)):
                raise Failure(f"the hub at {self.url} hung up; the file may be over its limit") from None
            if isinstance(reason, ssl.SSLCertVerificationError):
                cure = "SSL_CERT_FILE names the PEM file of a private authority"
                raise Failure(f"{self.url} has an untrusted certificate: {reason.verify_message}; {cure}") from None
            raise Failure(f"no hub answers at {self.url}: {reason}") from None

    def refusal(self, error: HTTPError) -> Failure:
        try:
            said = json.load(error)
            code, message = said["error"], said["message"]
        except (OSError, ValueError, LookupError, TypeError):
            return Failure(f"{self.url} answered {error.code}, as no hub does; if it has moved, onboard again")
        if code == "UNAUTHORIZED":
            message += "\nCheck HUBBUB_TOKEN if it is set, or run `hubbub onboard @CLIENT@` again."
        return Failure(f"{code}: {message}", code, said.get("details"))

    def find_project(self) -> str:
        return str(self.call(f"/spaces/{quote(SPACE_ID)}/projects/{quote(PROJECT_NAME, safe='')}")["project_id"])

    def latest(self, doc_id: str) -> int:
        """Give a document's version, or 0 if it has none."""
        name = doc_id.partition("/")[2]
        listed = self.call(f"/projects/{quote(self.project_id)}/documents?limit=1&cursor={quote(name)}")
        return next((found["latest_version"] for found in listed if found["doc_id"] == doc_id), 0)


def connect() -> Hub:
    """A token goes to the address that came with it: anyone's commit can change HUB_URL."""
    saved = read_object(ROOT / CREDENTIALS) or read_object(main_checkout() / CREDENTIALS)
    if token := os.environ.get("HUBBUB_TOKEN", "").strip():
        url = os.environ.get("HUBBUB_URL") or saved.get("url", HUB_URL)
        allowed = url == saved.get("url") or os.environ.get("HUBBUB_PLAIN_HTTP") == "1"
        if urlsplit(url).scheme == "http" and not is_local(url) and not allowed:
            raise Failure(
                "that would send HUBBUB_TOKEN over the network in plain HTTP; "
                "use https:// in HUBBUB_URL, or set HUBBUB_PLAIN_HTTP=1 if the network is private"
            )
    elif "token" in saved and "url" in saved:
        token, url = saved["token"], saved["url"]
    else:
        raise Failure(f"there is no token; run `hubbub onboard @CLIENT@` in {ROOT}, or set HUBBUB_TOKEN")
    hub = Hub(url.rstrip("/"), token, saved.get("project_id", PROJECT_ID))
    hub.project_id = hub.project_id or hub.find_project()
    return hub


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def main_checkout() -> Path:
    """Give ROOT's counterpart in the main checkout, whose token every git worktree shares."""
    try:
        said = subprocess.check_output(
            ["git", "rev-parse", "--git-common-dir", "--show-prefix"], cwd=ROOT, stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        return ROOT
    common, prefix = os.fsdecode(said).splitlines()
    return (ROOT / common).parent / prefix if Path(common).name == ".git" else ROOT


def read_object(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes().strip() or b"{}")
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise Failure(f"{path} is not JSON ({error}); mend it or delete it") from None
    if not isinstance(found, dict):
        raise Failure(f"{path} is not a JSON object; mend it or delete it")
    return found


def read_document(path: Path) -> str:
    data = path.read_bytes()
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Failure(f"{path}:{line}: this is not UTF-8; save the file as UTF-8 and push again") from None
    if not text:
        raise Failure(f"{path} is empty, and a document cannot be")
    return text


def recorded(doc_id: str) -> int:
    entry = read_object(STATE).get(doc_id)
    version = entry.get("local_version") if isinstance(entry, dict) else None
    return version if isinstance(version, int) else 0


def record(doc_id: str, version: int, path: Path) -> None:
    path = path.resolve()
    hint = path.relative_to(ROOT).as_posix() if path.is_relative_to(ROOT) else path.name
    state = {**read_object(STATE), doc_id: {"local_version": version, "local_file_hint": hint}}
    STATE.parent.mkdir(exist_ok=True)
    draft = STATE.with_suffix(f".{os.getpid()}.tmp")
    draft.write_bytes(json.dumps(state, indent=2, ensure_ascii=False).encode() + b"\n")
    draft.replace(STATE)


def conflict(doc_id: str, base: int, latest: int) -> Failure:
    ours = f"is based on version {base}" if base else "was never pushed from here"
    if not latest:
        advice = "the hub has no such document.\nTo make it, push again with --base 0."
    else:
        advice = (
            f"the hub has version {latest}.\nRead that with get_document or `hubbub doc pull`, "
            f"merge it into the file, and push again with --base {latest}."
        )
    return Failure(f"VERSION_CONFLICT: {doc_id} was not pushed. The file {ours}, and {advice}")


def push(hub: Hub, doc_id: str, content: str, base: int) -> tuple[int, str]:
    """Give the version that now has this content, and what happened."""
    body: dict[str, Any] = {"project_id": hub.project_id, "doc_id": doc_id, "content": content}
    if base:
        body["base_version"] = base
    # The hub would let a push with no base replace anything.
    if base or not hub.latest(doc_id):
        try:
            version = hub.call("/documents", body)["version"]
        except Failure as failure:
            if failure.code == "VERSION_CONFLICT":
                raise conflict(doc_id, base, failure.details.get("server_version") or 0) from None
            if failure.code != "CONTENT_UNCHANGED":
                raise
        else:
            if not base and version > 1:
                return version, f"pushed after version {version - 1}, which is deleted, a draft or only a moment old"
            return version, "pushed"
    theirs = hub.call(f"/documents/{quote(doc_id)}")
    if theirs["content"] != content:
        raise conflict(doc_id, base, theirs["version"])
    return theirs["version"], "unchanged"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("type", metavar="TYPE[/VARIANT]", help="such as api, design or config/prod")
    parser.add_argument("file", metavar="FILE", type=Path, help="UTF-8 text, sent byte for byte")
    parser.add_argument("--base", metavar="N", type=int, help="after a conflict, the version that you have merged")
    args = parser.parse_args()
    try:
        content = read_document(args.file)
        hub = connect()
        doc_id = f"{hub.project_id}/{args.type}"
        known = recorded(doc_id)  # Also with --base, so that a damaged state is met before the push.
        version, outcome = push(hub, doc_id, content, known if args.base is None else args.base)
        print(f"{doc_id} is at version {version}: {outcome}.")
        record(doc_id, version, args.file)
    except (Failure, OSError) as failure:
        sys.exit(f"{parser.prog}: {failure}")


if __name__ == "__main__":
    main()
