"""CPU time to read contact lists of 10,000 and 100,000 rows, as CSV and as xlsx: `python -m bench.contacts`."""

import csv
import io
import random
import time

import openpyxl

from voiceflow.jobs.campaigns.contact_list import ListOptions, read_contact_list

AREA_CODES = (212, 305, 312, 415, 503, 602, 617, 702, 713, 808)
OPTIONS = ListOptions(variable_types={"balance": "number"}, country="US")


def rows(count: int) -> list[list[object]]:
    chance = random.Random(1)
    table: list[list[object]] = [["Name", "Phone", "Balance", "Due date"]]
    for index, local in enumerate(chance.sample(range(2_000_000, 10_000_000), count)):
        phone = f"({chance.choice(AREA_CODES)}) {local // 10_000}-{local % 10_000:04}"
        table.append([f"Person {index}", phone, round(chance.uniform(1, 5000), 2), "2027-03-01"])
    return table


def as_csv(table: list[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()


def as_xlsx(table: list[list[object]]) -> bytes:
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in table:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def main() -> None:
    for save in (as_csv, as_xlsx):
        read_contact_list(save(rows(10)), OPTIONS)
        for count in (10_000, 100_000):
            content = save(rows(count))
            began = time.process_time()
            kept = len(read_contact_list(content, OPTIONS).contacts)
            print(f"{save.__name__[3:]:>4} {kept:>7,} contacts {time.process_time() - began:6.2f} s of CPU")


if __name__ == "__main__":
    main()
