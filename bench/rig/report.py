"""A result as a table."""

from .measure import Result

_MAX_FAULTS = 10


def _spread(spread: Result) -> str:
    return "mean {mean} ms, p50 {p50} ms, p95 {p95} ms (n={n})".format(**spread) if spread["n"] else "-"


def table(result: Result) -> str:
    wait, turn, server, rig = result["wait_ms"], result["per_turn"], result["server"], result["rig"]
    rows = {
        "scenario": f"{result['scenario']}: {result['calls']} call(s), {result['concurrent']} at once",
        "caller wait": _spread(wait["all"]),
        "  fixed line": _spread(wait["fixed"]),
        "  by a rule": _spread(wait["rule"]),
        "  AI reply": _spread(wait["ai"]),
        "  stay": _spread(wait["stay"]),
        "greeting delay": _spread(result["greeting_ms"]),
        "barge-in stop": _spread(result["barge_in_stop_ms"]),
        "held by a noise": _spread(result["held_ms"]),
        "cut-ins": f"{result['cut_ins']} ({result['paused_turns']} turn(s) had a pause)",
        "answers": f"{result['wrong']} wrong, {result['missing']} missing, of {result['answers']}",
        "playout gaps": result["gaps"],
        "agent hung up": f"{result['agent_hung_up']} of {result['calls']}",
        "model per turn": f"{turn['requests']} requests, {turn['input_tokens']:.0f} tokens in, "
        f"{turn['output_tokens']:.0f} out",
        "TTS per call": f"{result['per_call']['tts_characters']:.0f} characters",
        "providers": f"{result['cold_requests']} requests paid a handshake, {result['over_limit']} were over a limit",
        "server": f"{server['cpu_s_per_call_s']} CPU s per call s, RSS {server['idle_rss_mb']} MB before, "
        f"{server['peak_rss_mb']} MB peak"
        if server
        else "-",
        "rig": f"caller {rig['caller_cores']} cores, stand-ins {rig['standins_cores']} cores, frames late by "
        f"{rig['frame_late_p99_ms']} ms at p99, {rig['frame_late_max_ms']} ms at most"
        + (" (OVERLOADED: discard this run)" if rig["overloaded"] else ""),
    }
    faults = result["errors"] + [
        f"call {number} turn {score['turn']}: {score['verdict']}, heard {score['heard']!r}"
        for number, call in enumerate(result["turns"], 1)
        for score in call
        if score["verdict"] != "correct"
    ]
    return "\n".join([*(f"{name:<16}{value}" for name, value in rows.items()), *faults[:_MAX_FAULTS]])
