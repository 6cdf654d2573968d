import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voiceflow.errors import InputError
from voiceflow.jobs.campaigns.contact_list import ListOptions, read_contact_list

TYPES = {"balance": "number", "isMember": "boolean", "tags": "list"}
CLEAN = "Name,Phone,Balance\nJosé,+14155550123,1250.5\nAnn,+442079460958,80\n"


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_contact_list(content, ListOptions(**{"variable_types": TYPES, "country": "US", **options}))


def people(listed):
    return [contact[1:] for contact in listed.contacts]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_columns_become_variables_and_the_number_tells_the_time_zone():
    variables = {"name": "José", "callee_name": "José", "phone": "+14155550123", "balance": 1250.5}
    assert read(CLEAN).contacts[0] == (2, "+14155550123", "America/Los_Angeles", variables)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " | "),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1250.5", "1.250,50 €"),
        "Phone\nExported in March, by the desk\n,,\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("Name,Phone,Balance", " NAME ,PHONE,balance").replace("1250.5", '"$1,250.50"'),
        CLEAN + "Name,Phone,Balance\n",
        workbook(
            Notes=[["Read me"]],
            People=[
                ["March"],
                [],
                ["Name", "Phone", "Balance"],
                ["José", 4155550123, 1250.5],
                ["Ann", 442079460958, 80],
            ],
        ),
    ],
    ids=lambda _: "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert (people(read(saved)), read(saved).bad_rows) == (people(read(CLEAN)), [])


@pytest.mark.parametrize(
    ("written", "country", "number"),
    [
        ("(415) 555-0123", "US", "+14155550123"),
        ("415.555.0123", "US", "+14155550123"),
        ("1 415 555 0123", "US", "+14155550123"),
        ("4155550123.0", "US", "+14155550123"),
        ("'+1 415 555 0123", "GB", "+14155550123"),
        ("14155550123", "DE", "+14155550123"),
        ("0044 20 7946 0958", "US", "+442079460958"),
        ("+44 (0)20 7946 0958", "US", "+442079460958"),
        ("2079460958", "GB", "+442079460958"),
    ],
)
def test_a_number_is_read_in_any_usual_spelling(written, country, number):
    assert read(f"Mobile number\n{written}", country=country).contacts[0].number == number


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1.41556E+10,1,", "rounded"),
        ("555-0123,1,", "not a phone number"),
        ("415 555 0123 x12,1,", "extension"),
        (",1,", "no phone number"),
        ("212 555 0188,1,", "same number as line 2"),
        ("4155550123,lots,", "balance: 'lots' is not a number"),
        ('4155550123,"1,234",', "thousands or a decimal"),
        ("4155550123,1,Mars", "not a time zone"),
        ("4155550123,1,234.50,UTC", "more cells"),
        ('4155550123,"1,', "quotation mark"),
        ("+61491570156,1,", "does not tell its time zone"),
    ],
)
def test_a_bad_row_is_reported_by_its_line_and_the_rest_are_kept(row, cause):
    listed = read(f"phone,balance,timezone\n2125550188,1,\n\n{row}\n3125550144,2,eastern\n", timezone="America/Denver")
    [(line, problem)] = listed.bad_rows
    assert (line, cause in problem) == (4, True), problem
    assert [(contact.line, contact.timezone) for contact in listed.contacts] == [
        (n, "America/New_York") for n in (2, 5)
    ]


@pytest.mark.parametrize(("clear", "value"), [("12,50", 1.234), ("12.50", 1234)])
def test_the_columns_clear_numbers_settle_an_ambiguous_one(clear, value):
    assert read(f"phone;balance\n2125550188;1,234\n3125550144;{clear}").contacts[0].variables["balance"] == value


def test_cells_take_their_variables_name_and_type_and_text_stays_as_typed():
    sheet = [
        ["Tel", "Is member", "Tags", "Zip", "Due", "Note"],
        ["2125550188", "No", "a; b", "02134", date(2027, 3, 1)],
    ]
    assert read(workbook(People=sheet)).contacts[0].variables == {
        "tel": "+12125550188",
        "isMember": False,
        "tags": ["a", "b"],
        "zip": "02134",
        "due": "2027-03-01",
    }


def test_the_campaigns_zone_counts_only_where_the_number_leaves_it_open():
    listed = read("+18005550100\n+15555550100\n+12125550188", timezone="America/Denver")
    assert [contact.timezone for contact in listed.contacts] == ["America/Denver", "America/Denver", "America/New_York"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"name,city\nAnn,Rome", "phone_column"),
        (b"Home phone,Work phone\n1,2", "both"),
        (b"phone,Name,name\n", "two columns"),
        (b"PK\x03\x04 cut short", "xlsx"),
        (b"\xd0\xcf\x11\xe0", ".xls"),
    ],
    ids=lambda _: "",
)
def test_a_file_that_cannot_be_used_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_list_past_the_limit_is_refused_whole(monkeypatch):
    monkeypatch.setattr("voiceflow.jobs.campaigns.contact_list.MAX_CONTACTS", 2)
    assert len(read(CLEAN).contacts) == 2
    with pytest.raises(InputError, match="limit of 2 contacts"):
        read(CLEAN + "Bo,+13125550144,1")


def test_the_phone_column_can_be_named():
    listed = read("Home phone,Work phone\n2125550188,3125550144", phone_column="work phone")
    assert listed.contacts[0].number == "+13125550144"


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.sampled_from([*',;"\n\r.-() é', "2125550188", "+44", "1", "000", "phone", "UTC"])).map("".join))
def test_any_rows_give_contacts_and_bad_rows_or_one_clear_error(rows):
    try:
        listed = read("phone,balance,timezone\n" + rows)
    except InputError:
        return
    lines = [row.line for row in (*listed.contacts, *listed.bad_rows)]
    assert len(lines) == len(set(lines))
    assert all(contact.number.startswith("+") for contact in listed.contacts)
