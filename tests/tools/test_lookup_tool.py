import pytest

TABLE = {"type": "lookup", "rows": [{"city": "Rome", "open": 9}, {"city": "Oslo", "open": 8}, {"city": "", "open": 0}]}


async def test_a_lookup_gives_the_row_that_fits_also_in_a_test(run):
    by_template = await run(TABLE | {"where": {"city": "{place}"}}, collected={"place": " oslo"}, simulate=True)
    by_parameter = await run(TABLE, {"city": "Oslo"})
    assert by_template.result == by_parameter.result == {"city": "Oslo", "open": 8}
    assert not by_template.simulated


@pytest.mark.parametrize("collected", [{"place": "Paris"}, {}])
async def test_finding_no_row_is_failed_and_no_problem(run, collected):
    result = await run(TABLE | {"where": {"city": "{place}"}}, collected=collected)
    assert (result.status, result.result, result.problem) == ("failed", None, None)
