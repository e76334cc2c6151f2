"""Writes one table as other programs save it. Run it here, with pandas, pyarrow and openpyxl."""

import datetime as dt
import decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

rows = range(60)
table = pd.DataFrame({
    "area": [None if i % 11 == 5 else round(40.125 + i * 37 % 101 * 1.5, 3) for i in rows],
    "rooms": [1 + i * 7 % 5 for i in rows],
    "town": [[None, "Köln", "Ulm", 'Bonn, "Süd"'][i * 5 % 7 % 4] for i in rows],
    "zip": [f"{i % 4 * 2134:05}" for i in rows],
    "lift": [["no", "yes"][i % 3 == 0] for i in rows],
    "built": [dt.date(1990, 1, 2) + dt.timedelta(days=i * 389 % 9000) for i in rows],
    "sold": [dt.datetime(2024, 3, 1) + dt.timedelta(seconds=i * 7919 % 61 * 54321) for i in rows],
    "viewed": [dt.time(i * 7 % 24, i * 13 % 60) for i in rows],
    "power": [f"{3 + i * 3 % 17} kW" for i in rows],
    "price": [1000 * (i * 37 % 101) + 250.5 * (i % 3) for i in rows],
})
table.to_csv("homes.csv", index=False)
table.to_parquet("homes.parquet")
table.astype({"built": str, "sold": str, "viewed": str}).to_json("homes.jsonl", orient="records", lines=True)
with pd.ExcelWriter("homes.xlsx") as book:
    pd.DataFrame({"Read me": ["The homes are on the next sheet."]}).to_excel(book, sheet_name="Notes", index=False)
    table.to_excel(book, sheet_name="Homes", index=False, startrow=2, startcol=1)
    table.head(5).to_excel(book, sheet_name="Few", index=False)
    # Formats that hide digits, and a date that could be read in two ways.
    for i, row in enumerate(book.sheets["Homes"].iter_rows(min_row=4)):
        row[8].value = table["viewed"][i]
        for column, shown in {1: "0", 6: "dd/mm/yy", 7: "m/d/yy h:mm", 8: "h:mm AM/PM", 10: '#,##0 "days"'}.items():
            row[column].number_format = shown

pq.write_table(pa.table({
    "flag": [True, None, False],
    "digits": ["10", "20", "10"],
    "money": [decimal.Decimal("-1.25"), decimal.Decimal("300.10"), None],
    "card": pa.array([2**64 - 1, 2**64 - 2, 2**64 - 1], pa.uint64()),
    "half": pa.array([0.5, -2.0, None], pa.float32()).cast(pa.float16()),
    "at": pa.array([0, 86400 * 10**9, None], pa.timestamp("ns")),
    "place": [{"x": 1, "y": None}, None, {"x": 3, "y": 4}],
    "tags": [[1], [], [2, 3]],
    "blob": [b"\xff", b"\xfe", b""],
}), "types.parquet", compression="zstd", data_page_version="2.0", use_dictionary=False, use_deprecated_int96_timestamps=True, store_schema=False)
