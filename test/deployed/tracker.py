"""A small tracker on the official Python SDK. Prints its port, then one line for each change that it runs."""

import json
import os
import socket

import uvicorn
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import FastMCP


class OneToken:
    async def verify_token(self, token: str) -> AccessToken | None:
        return AccessToken(token=token, client_id="buyer", scopes=[]) if token == os.environ["TOKEN"] else None


tracker = FastMCP(
    "Python tracker",
    streamable_http_path="/api/mcp/v1",
    token_verifier=OneToken(),
    auth=AuthSettings(issuer_url="http://127.0.0.1", resource_server_url=None),
    log_level="ERROR",
)
campaigns = {2: "FR Nutra", 3: "Mutuelle sénior"}


@tracker.tool()
def list_campaigns() -> dict[str, list[str]]:
    """Lists the campaigns."""
    return {"campaigns": list(campaigns.values())}


@tracker.tool()
def delete_campaign(campaign_id: int) -> str:
    """Deletes a campaign for good."""
    print(json.dumps({"tool": "delete_campaign", "arguments": {"campaign_id": campaign_id}}), flush=True)
    return f"Deleted {campaigns.pop(campaign_id)}"


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(tracker.streamable_http_app(), log_level="error")).run([listener])
