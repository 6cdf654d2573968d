"""`voiceflow import`"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from voiceflow.cli.files import check_document, load_agent, print_findings, printable, read_bytes
from voiceflow.errors import InputError
from voiceflow.flow.check import has_errors
from voiceflow.flow.document import dump_yaml, parse_document
from voiceflow.flow.importers import OWN_FORMAT, import_flow

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A flow from Bolna, Retell, Pipecat or Dograh.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write here: YAML if the name ends so, else JSON.")
    ] = None,
) -> None:
    """Turn another product's flow into an agent file. What did not carry over is listed on standard error."""
    data = read_bytes(file)
    if out and out.exists() and out.samefile(file):
        raise InputError(f"{out} is the file being imported: choose another name, so that the original is kept")
    try:
        imported = import_flow(data, name=file.stem.strip() or file.name)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if imported.format == OWN_FORMAT:
        load_agent(file)
    as_yaml = out is not None and out.suffix.lower() in (".yaml", ".yml")
    text = dump_yaml(imported.agent) if as_yaml else json.dumps(imported.agent, indent=2, ensure_ascii=False) + "\n"
    if out:
        out.write_bytes(text.encode())
    else:
        sys.stdout.buffer.write(text.encode())
    for remark in imported.report:
        print(printable(f"{remark.kind}: {remark.where}: {remark.message}"), file=sys.stderr)
    document = parse_document(text)
    findings = check_document(document)
    if has_errors(findings):
        print_findings(findings, document, out or file, file=sys.stderr)
        raise typer.Exit(1)
    counts = Counter(remark.kind for remark in imported.report)
    summary = "".join(f", {count} {kind}" for kind, count in counts.items())
    warnings = sum(finding.level == "warning" for finding in findings)
    advice = f" `voiceflow check` has warnings about it: {warnings}." if warnings else ""
    print(f"Imported from {imported.format}: {len(imported.agent['steps'])} steps{summary}.{advice}", file=sys.stderr)
