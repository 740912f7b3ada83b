"""Uses a client that openapi-python-client has generated into the package `generated`."""

import sys

from generated import AuthenticatedClient, models
from generated.api.default import apply_changes, get_content, get_entry, list_entries, publish_entry

client = AuthenticatedClient(base_url=sys.argv[1], token=sys.argv[2])
text = "From a generated client.\n"

published = publish_entry.sync(client=client, body=models.NewEntry(kind="rule", name="style", body=text))
assert published.outcomes[0].version == 1, published

assign = models.Assign(subject=models.Subject(entry="style"), project="shop")
changes = [models.ChangeAddProject(add_project="other"), models.ChangeAssign(assign=assign)]
applied = apply_changes.sync(client=client, body=models.ApplyRequest(changes=changes))
assert [outcome.changed for outcome in applied.outcomes] == [True, True], applied

assert list_entries.sync(client=client, kind="rule").total == 1
version = get_entry.sync("rule", "style", client=client).versions[0]
assert get_content.sync(version.content.files[0].digest, client=client).payload.read() == text.encode()
assert get_entry.sync("rule", "missing", client=client).kind == "not_found"
