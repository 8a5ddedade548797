"""bench.py DIRECTORY ROUNDS SCALE [SUITE...]: times csvtape beside its peers. See csvtape-performance(7)."""
import os
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from race import Entrant, duckdb, race, shell

TESTS = Path(__file__).resolve().parent.parent
ROUNDS, SCALE = int(sys.argv[2]), float(sys.argv[3])
JOBS = len(os.sched_getaffinity(0))
EVENT_KEYS = "-k id,timestamp"


def made(name: str, command: str) -> str:
    """Keeps the command's output under a name, and reads it into the page cache."""
    if not Path(name).exists():
        shell(f"{{ {command}; }} >making && sync making && mv making {name}")
    shell(f"cat {name} >/dev/null")
    return name


def generated(shape: str, millions: float) -> str:
    rows = int(millions * SCALE * 1e6)
    return made(f"{shape}-{rows}.csv", f"generate {shape} {rows}")


def in_order(file: str, keys: str) -> str:
    return made(f"in-order-{file}", f"csvxsort {keys} {file}")


def gigabytes(file: str) -> float:
    return Path(file).stat().st_size / 1e9


def read_csv(file: str, delimiter: str, types: dict[str, str]) -> str:
    """Columns that need no type stay text, which spares DuckDB parsing and printing them."""
    typed = f", types={types}" if types else ""
    return f"read_csv('{file}', delim='{delimiter}', quote='\"', escape='\"', header=true, all_varchar=true{typed})"


@dataclass
class Shape:
    name: str
    millions: float
    keys: str
    delimiter: str
    numbers: dict[str, str]
    sort_keys: str  # empty where sort would break the records


SHAPES = [
    Shape("events", 20, "id,timestamp", ",", {"timestamp": "BIGINT"}, "-k1,1 -k2,2n"),
    Shape("ticks", 20, "symbol,time", ",", {}, "-k2,2 -k1,1"),
    Shape("weblog", 7, "url,time", ",", {}, "-k4,4 -k1,1"),
    Shape("orders", 14, "amount", ",", {"amount": "DOUBLE"}, ""),
    Shape("people", 16, "STATE,-BIRTHDAY", "\t", {}, "-k3,3 -k4,4r"),
    Shape("trades", 10, "trade_id", ";", {}, "-k1,1"),
]


def sort_entrants(shape: Shape, file: str) -> list[Entrant]:
    keys = shape.keys.split(",")
    names, descending = [key.lstrip("-") for key in keys], [key[0] == "-" for key in keys]
    order = ", ".join(f"{name} {'DESC' if down else ''}" for name, down in zip(names, descending))
    # The peers' sorts are not stable, so what must agree is the run of keys and the set of records.
    check = duckdb(f"SELECT sum(hash(place, {', '.join(names)})), sum(record) FROM (SELECT *, row_number() OVER () place, "
                   f"hash(*COLUMNS(*)) record FROM {read_csv('out', shape.delimiter, shape.numbers)})")
    overrides = ", ".join(f"{name!r}: pl.{'Int64' if kind == 'BIGINT' else 'Float64'}" for name, kind in shape.numbers.items())
    polars = (f"import polars as pl; pl.scan_csv({file!r}, separator={shape.delimiter!r}, infer_schema=False, "
              f"schema_overrides={{{overrides}}}).sort({names}, descending={descending}).sink_csv('out', separator={shape.delimiter!r})")
    ours = f"csvxsort -T . -k {shape.keys}"
    entrants = [
        Entrant("csvxsort", f"{ours} {file} >out", check),
        Entrant("csvxsort -S 64M", f"{ours} -S 64M {file} >out", check),
        Entrant("csvxsort, pipe", f"cat {file} | {ours} >out", check),
        Entrant("csvxsort -S 64M, pipe", f"cat {file} | {ours} -S 64M >out", check),
        Entrant("copy", f"dd bs=256K status=none <{file} >out", ""),
        Entrant("DuckDB", duckdb(f"COPY (FROM {read_csv(file, shape.delimiter, shape.numbers)} ORDER BY {order}) "
                                 f"TO 'out' (DELIMITER '{shape.delimiter}')"), check, peer=True),
        Entrant("Polars", f"python -c {shlex.quote(polars)}", check, peer=True),
    ]
    gnu = f"{{ head -n 1; sort -s -S 8G -T . --parallel {JOBS} -t '{shape.delimiter}' {shape.sort_keys}; }} <{file} >out"
    return entrants + [Entrant("GNU sort", gnu, check, peer=True)] * bool(shape.sort_keys)


def sort() -> None:
    ratios = []
    for shape in SHAPES:
        file = generated(shape.name, shape.millions)
        ratios.append(race(f"sort {shape.name}, {gigabytes(file):.2f} GB", ROUNDS, sort_entrants(shape, file))[:4])
    means = ", ".join(f"{statistics.geometric_mean(column):.1f}x" for column in zip(*ratios))
    print(f"sort, geometric means of the four ways: {means}")


def cliffs() -> None:
    cases = [("events", 20, "id,timestamp"), *((shape, 10, "id,timestamp") for shape in ["sorted", "reversed", "equal", "quoted", "stray"]),
             ("wide", 0.25, "key"), ("long-keys", 0.12, "path"), ("commas", 10, "amount"), ("dates", 9, "timestamp"),
             ("names", 10, "id:i,timestamp"), ("names", 10, "id:v,timestamp"),
             ("dates", 9, "timestamp --time-format '%d %b %Y %H:%M:%S'")]
    files = [generated(shape, millions) for shape, millions, _ in cases]
    entrants = [
        Entrant(f"{shape} -k {keys}", f"csvxsort -T . -k {keys} {file} >out",
                f"csvmerge -c -k {keys} out; [ $(wc -c <out) = $(wc -c <{file}) ]; echo whole and in order")
        for (shape, _, keys), file in zip(cases, files)
    ]
    race("cliffs", ROUNDS, entrants)
    rates = [entrant.median / gigabytes(file) for entrant, file in zip(entrants, files)]
    for entrant, rate in zip(entrants, rates):
        print(f"  {entrant.name:28}{rate / rates[0]:7.2f} times the events' time per byte")


def values() -> None:
    file = generated("spellings", 8)
    race(f"one file of {gigabytes(file):.2f} GB by each spelling", ROUNDS, [
        Entrant(f"-k {key}", f"csvxsort -T . -k {key} {file} >out", f"csvmerge -c -k {key} out; wc -c <out", peer=key == "plain")
        for key in ["plain", "dollars", "exponent", "iso", "am_pm", "server", "clock"]
    ])
    file, ours = generated("slashes", 20), "csvxsort -T . -k timestamp"
    race(f"dates like 3/4/2024, {gigabytes(file):.2f} GB", ROUNDS, [
        Entrant("settled by the column", f"{ours} {file} >out"),
        Entrant("--dates", f"{ours} --dates dmy {file} >out", peer=True),
        Entrant("settled, pipe", f"cat {file} | {ours} >out"),
        Entrant("--dates, pipe", f"cat {file} | {ours} --dates dmy >out"),
    ])


def compressed() -> None:
    events = generated("events", 20)
    packed = made(f"{events}.gz", f"pigz <{events}")
    check = "pigz -dc <out | cut -d, -f1,2 | cksum"
    query = f"COPY (FROM {read_csv(packed, ',', {'timestamp': 'BIGINT'})} ORDER BY id, timestamp) TO '/dev/stdout'"
    race(f"sort gzip to gzip, {gigabytes(events):.2f} GB unpacked", ROUNDS, [
        Entrant("csvxsort", f"csvxsort -T . {EVENT_KEYS} {packed} -o out.gz; mv out.gz out", check),
        Entrant("DuckDB | pigz", f"{duckdb(query)} | pigz >out", check, peer=True),
    ])


def threads() -> None:
    ordered = in_order(generated("events", 20), EVENT_KEYS)
    left, right = (in_order(generated(shape, 10), "-k trade_id") for shape in ["trades", "trades-later"])
    for command in [f"csvresample --by id --time timestamp --every 5min --agg count,mean:speed,max:speed {ordered}",
                    f"csvgroup -k id --agg mean:speed,max:speed {ordered}",
                    f"csvmjoin -k trade_id {left} {right}", f"csvrecon -k trade_id {left} {right}"]:
        race(f"{command.split()[0]} on all threads and on one", ROUNDS, [
            Entrant(f"-j {jobs}", f"{command} -j {jobs} >out || [ $? = 1 ]", peer=jobs == 1) for jobs in [JOBS, 1]
        ])


def merge() -> None:
    events = generated("events", 20)
    shell(f"rm -rf parts; for part in $(csvsplit -n 16 -p parts/ {events}); do "
          f"csvxsort {EVENT_KEYS} $part | tail -n +2 >$part.sorted; rm $part; done; sync")
    race("merge 16 files", ROUNDS, [
        Entrant("csvmerge", "csvmerge -H -k 1,2 parts/* >out"),
        Entrant("sort -m", "sort -m -s -t, -k1,1 -k2,2n parts/* >out", peer=True),
    ])
    shell("rm -r parts")


def pipeline() -> None:
    events = generated("events", 20)
    race("other ways to sort the events", ROUNDS, [
        Entrant("csvxsort", f"csvxsort -T . {EVENT_KEYS} {events} >out", peer=True),
        Entrant("csvxsort -j 1", f"csvxsort -T . -j 1 {EVENT_KEYS} {events} >out"),
        Entrant("csvxsort, reading options", f"csvxsort -T . {EVENT_KEYS} --ragged --rejects /dev/null --na none --decimal . --dates dmy "
                f"--tz Europe/Berlin {events} >out"),
        Entrant("csvsplit | xargs, csvmerge", f"csvsplit -0 -b 64M -p t/part {events} | "
                f"xargs -0 -P 4 -n 1 csvsortrun {EVENT_KEYS} --runs t/runs >/dev/null; "
                f"csvmerge {EVENT_KEYS} t/runs/* >out", tree=True, before="rm -rf t"),
        Entrant("csvxsort --compress", f"csvxsort -T . --compress {EVENT_KEYS} {events} >out"),
        Entrant("csvxsort --tapes 6", f"csvxsort -T . --tapes 6 {EVENT_KEYS} {events} >out"),
        Entrant("csvsplit | xargs, 6 tapes", f"csvsplit -0 -b 128M -p t/part {events} | "
                f"xargs -0 -P 4 -n 1 csvsortrun {EVENT_KEYS} --long-runs --runs t/runs >/dev/null; "
                f"csvmerge -T . {EVENT_KEYS} --tapes 6 --plan t/runs/* | sh >out", before="rm -rf t"),
    ])
    shell("rm -r t")


def small() -> None:
    file = made("small.csv", "generate events 1000 | csvxsort -k id,timestamp")
    print("1,000 rows")
    for command in [f"csvxsort {EVENT_KEYS}", f"csvsortrun {EVENT_KEYS}", f"csvmerge {EVENT_KEYS}", "csvsplit -l 500 -p out/",
                    "csvresample --by id --time timestamp --thin 5min", "csvgroup -k id --agg mean:speed",
                    "csvcalc --where speed>1", "csvprofile -q",
                    f"csvmjoin {EVENT_KEYS} {file}", f"csvrecon {EVENT_KEYS} {file}", "csvload --table t --create out"]:
        seconds = []
        for _ in range(51):
            shell("rm -rf out")
            start = time.perf_counter()
            subprocess.run([*command.split(), file], check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - start)
        print(f"  {command.split()[0]:28}{statistics.median(seconds) * 1000:7.1f} ms")


def scale() -> None:
    events, tiny = generated("events", 20), generated("bytes", 30)
    race("one-byte rows from a pipe", ROUNDS, [Entrant("csvxsort -S 32M", f"cat {tiny} | csvxsort -T . -S 32M >out", "csvmerge -c out; wc -c <out")])
    large = made(f"ten-{events}", f"cat {events}; for i in $(seq 9); do tail -n +2 {events}; done")
    fresh = int(gigabytes(large)) + 1
    race(f"ten times the events, {gigabytes(large):.1f} GB", ROUNDS, [
        Entrant("csvxsort", f"csvxsort -T . {EVENT_KEYS} {large} >out", f"csvmerge -c {EVENT_KEYS} out; wc -c <out", fresh=fresh),
        Entrant("copy to the disk", f"dd bs=256K conv=fsync status=none <{large} >out", "wc -c <out", fresh=fresh),
        Entrant("csvxsort, once the events", f"csvxsort -T . {EVENT_KEYS} {events} >out", "", before=f"cat {events} >/dev/null"),
    ])
    shell(f"rm {large}")


def beyond() -> None:
    """Thirty copies of the events through pipes, so that only the runs need the disk."""
    events, copies = generated("events", 20), 30
    size = copies * gigabytes(events)
    source = f"head -n 1 {events}; for n in $(seq {copies}); do tail -n +2 {events}; done"
    print(f"beyond memory, {size:.1f} GB from a pipe, once")
    for name, command, gb in [
        ("csvxsort", f"{{ {source}; }} | command time -f '%e %U %S %M' -o took csvxsort -T . {EVENT_KEYS} | wc -c", size),
        ("csvxsort, one copy", f"cat {events} | command time -f '%e %U %S %M' -o took csvxsort -T . {EVENT_KEYS} | wc -c", size / copies),
        ("the disk: write, then read", f"command time -f '%e %U %S %M' -o took sh -c 'dd if=/dev/zero of=out bs=1M count={int(size * 954)} "
                                       "conv=fsync status=none; dd if=out bs=1M iflag=direct status=none' | wc -c; rm out", size),
    ]:
        if abs(int(shell(command)) / 1e9 - gb) > gb / 100:
            raise SystemExit(f"{name}: bytes are missing")
        seconds, user, system, kib = map(float, Path("took").read_text().split())
        print(f"  {name:28}{seconds:7.1f} s {kib / 1024:6.0f} MiB; per GB {user / gb:.2f} s user, {system / gb:.2f} s system", flush=True)


def rows_agree(columns: str, delimiter: str = ",") -> str:
    return duckdb(f"SELECT count(*), sum(hash({columns})) FROM {read_csv('out', delimiter, {})}")


def resample() -> None:
    events, ticks = generated("events", 20), generated("ticks", 20)
    ordered, series = in_order(events, EVENT_KEYS), "csvresample --by id --time timestamp"
    rule = "NR == 1 || $1 != id || $2 > last + 300 { print; id = $1; last = $2 }"
    race("thin", ROUNDS, [
        Entrant("csvresample", f"{series} --thin 5min {ordered} >out"),
        Entrant("mawk", f"mawk -F, '{rule}' {ordered} >out", peer=True),
    ])
    query = f"COPY (FROM {read_csv(events, ',', {'timestamp': 'BIGINT'})} ORDER BY id, timestamp) TO '/dev/stdout'"
    race("sort, then thin", ROUNDS, [
        Entrant("csvxsort | csvresample", f"csvxsort -T . {EVENT_KEYS} {events} | {series} --thin 5min >out", "cut -d, -f1,2 out | cksum", tree=True),
        Entrant("DuckDB | mawk", f"{duckdb(query)} | mawk -F, '{rule}' >out", "cut -d, -f1,2 out | cksum", peer=True),
    ])
    # Speeds have one decimal and buckets few rows, so no mean lies near a tie at this rounding.
    check = rows_agree("id, timestamp, count, round(speed_mean::DOUBLE + 1e-9, 6), speed_max::DOUBLE")
    buckets = f"{series} --every 5min --agg count,mean:speed,max:speed"
    for title, file, ours in [("sorted", ordered, f"{buckets} {ordered}"), ("shuffled", events, f"csvxsort -T . {EVENT_KEYS} {events} | {buckets}")]:
        race(f"buckets, {title}", ROUNDS, [
            Entrant("csvresample", f"{ours} >out", check, tree=file == events),
            Entrant("DuckDB", duckdb("SET preserve_insertion_order = false; COPY (SELECT id, timestamp // 300 * 300 AS timestamp, count(*) count, "
                                     "avg(speed) speed_mean, max(speed) speed_max FROM "
                                     f"{read_csv(file, ',', {'timestamp': 'BIGINT', 'speed': 'DOUBLE'})} GROUP BY 1, 2) TO 'out'"), check, peer=True),
        ])
    check = rows_agree("symbol, time::TIMESTAMP, " + ", ".join(f"price_{part}::DOUBLE" for part in ["open", "high", "low", "close"]))
    race("bars from interleaved ticks", ROUNDS, [
        Entrant("csvresample", f"csvresample --by symbol --time time --every 5min --agg ohlc:price --interleaved {ticks} >out", check),
        Entrant("DuckDB", duckdb("SET preserve_insertion_order = false; COPY (SELECT symbol, time_bucket(INTERVAL 5 MINUTE, time) AS time, "
                                 "arg_min(price, time) price_open, max(price) price_high, min(price) price_low, arg_max(price, time) price_close "
                                 f"FROM {read_csv(ticks, ',', {'time': 'TIMESTAMP', 'price': 'DOUBLE'})} GROUP BY 1, 2) TO 'out'"), check, peer=True),
    ])


def calc_race(title: str, file: str, options: str, types: dict[str, str], query: str, steps: str, columns: str) -> None:
    """The peers get the types of the columns that they need, and the check compares rows in their order."""
    jsonl = "--to jsonl" in options
    result = "read_json('out')" if jsonl else read_csv("out", ",", {})
    check = duckdb(f"SELECT count(*), sum(hash(place, {columns})) FROM (SELECT *, row_number() OVER () place FROM {result})")
    kinds = {"BIGINT": "pl.Int64", "DOUBLE": "pl.Float64", "TIMESTAMP": "pl.Datetime"}
    overrides = ", ".join(f"{name!r}: {kinds[kind]}" for name, kind in types.items())
    polars = (f"import polars as pl; pl.scan_csv({file!r}, infer_schema=False, schema_overrides={{{overrides}}})"
              f"{steps}.sink_{'ndjson' if jsonl else 'csv'}('out')")
    race(f"{title}, {gigabytes(file):.2f} GB", ROUNDS, [
        Entrant("csvcalc", f"csvcalc {options} {file} >out", check),
        Entrant("csvcalc, pipe", f"cat {file} | csvcalc {options} >out", check),
        Entrant("DuckDB", duckdb(f"COPY (FROM {read_csv(file, ',', types)} {query}) TO 'out' (FORMAT {'json' if jsonl else 'csv'})"), check, peer=True),
        Entrant("Polars", f"python -c {shlex.quote(polars)}", check, peer=True),
    ])


def calc() -> None:
    events, ticks, weblog, survey = generated("events", 20), generated("ticks", 20), generated("weblog", 7), generated("survey", 10)
    position = "id, timestamp::BIGINT, lat::DOUBLE, lon::DOUBLE, speed::DOUBLE"
    calc_race("filter on two numbers", events, "--where 'speed > 100 and lat < 50.5'", {"speed": "DOUBLE", "lat": "DOUBLE"},
              "WHERE speed > 100 AND lat < 50.5", ".filter((pl.col('speed') > 100) & (pl.col('lat') < 50.5))", position)
    calc_race("add a product", ticks, "--add 'value=price * size'", {"price": "DOUBLE", "size": "BIGINT"},
              "SELECT *, price * size AS value", ".with_columns(value=pl.col('price') * pl.col('size'))",
              "time, symbol, price::DOUBLE, size, round(value::DOUBLE, 2)")
    calc_race("pick 3 of 20 columns", survey, "--select id,q8,q15", {}, "SELECT id, q8, q15", ".select('id', 'q8', 'q15')", "id, q8, q15")
    calc_race("write JSON Lines", events, "--to jsonl", {"timestamp": "BIGINT", "lat": "DOUBLE", "lon": "DOUBLE", "speed": "DOUBLE"},
              "", "", position)
    pattern = "/(books|toys)/item-[0-9]*7[.]html$"
    calc_race("filter by a pattern", weblog, f"""--where 'url ~ "{pattern}"'""", {}, f"WHERE regexp_matches(url, '{pattern}')",
              f".filter(pl.col('url').str.contains({pattern!r}))", "time, ip, method, url, status, bytes, agent")
    form = "%d.%m.%Y %H:%M"
    calc_race("format a date", ticks, f"""--add 'time=strftime(time, "{form}")'""", {"time": "TIMESTAMP"},
              f"SELECT * REPLACE (strftime(time, '{form}') AS time)", f".with_columns(pl.col('time').dt.strftime({form!r}))",
              "time, symbol, price, size")


def reconcile(millions: float, rounds: int) -> None:
    left, right = generated("trades", millions), generated("trades-later", millions)
    differ = " OR ".join(f"l.{name} IS DISTINCT FROM r.{name}" for name in ["booked", "account", "currency", "price", "quantity", "side"])
    count = f"SELECT change, count(*), sum(hash(trade_id)) FROM {read_csv('out', ';', {})} WHERE change <> 'new' GROUP BY 1 ORDER BY 1"
    race(f"reconcile two shuffled files of {gigabytes(left):.2f} GB", rounds, [
        Entrant("csvrecon --sort", f"csvrecon -T . -k trade_id --sort {left} {right} >out || [ $? = 1 ]", duckdb(count), tree=True),
        Entrant("DuckDB", duckdb("SET preserve_insertion_order = false; COPY (SELECT CASE WHEN l.side IS NULL THEN 'added' "
                                 "WHEN r.side IS NULL THEN 'removed' ELSE 'old' END change, * FROM "
                                 f"{read_csv(left, ';', {})} l FULL JOIN {read_csv(right, ';', {})} r USING (trade_id) WHERE {differ}) "
                                 "TO 'out' (DELIMITER ';')"), duckdb(count), peer=True),
    ])


def compare() -> None:
    reconcile(10, ROUNDS)
    left, right = (in_order(generated(shape, 10), "-k trade_id") for shape in ["trades", "trades-later"])
    race("join two sorted files", ROUNDS, [
        Entrant("csvmjoin", f"csvmjoin -k trade_id {left} {right} >out", "tail -n +2 out | cksum"),
        Entrant("GNU join", f"join --header -t ';' {left} {right} >out", "tail -n +2 out | cksum", peer=True),
    ])


def window() -> None:
    events = generated("events", 20)
    ordered = in_order(events, EVENT_KEYS)
    # The events have equal times, so a window follows the order of the file.
    check = rows_agree("id, timestamp, round(ma::DOUBLE + 1e-9, 6), was::DOUBLE")
    polars = (f"import polars as pl; speed = pl.col('speed'); pl.scan_csv({ordered!r}, infer_schema=False, schema_overrides={{'speed': pl.Float64}})"
              ".with_columns(ma=speed.rolling_mean(20, min_samples=1).over('id'), was=speed.shift().over('id')).sink_csv('out')")
    race("a mean of 20 rows, and a lag", ROUNDS, [
        Entrant("csvwindow", f"csvwindow --by id --add ma=mean:speed:20,was=lag:speed {ordered} >out", check),
        Entrant("DuckDB", duckdb("SET preserve_insertion_order = true; COPY (SELECT * EXCLUDE place, avg(speed) OVER (w ROWS 19 PRECEDING) ma, "
                                 f"lag(speed) OVER w was FROM (SELECT *, row_number() OVER () place FROM {read_csv(ordered, ',', {'speed': 'DOUBLE'})}) "
                                 "WINDOW w AS (PARTITION BY id ORDER BY place)) TO 'out'"), check, peer=True),
        Entrant("Polars", f"python -c {shlex.quote(polars)}", check, peer=True),
    ])
    race("the width of the window", ROUNDS, [
        Entrant(f"{rows:,} rows", f"csvwindow -T . --add ma=mean:speed:{rows},low=min:speed:{rows} {ordered} >out", "wc -l <out", peer=rows == 20)
        for rows in [1_000_000, 20]
    ])
    check = rows_agree('id, start, "end", duration, count, round(speed_mean::DOUBLE + 1e-9, 6)')
    polars = (f"import polars as pl; t = pl.col('timestamp'); pl.scan_csv({events!r}).select('id', t, 'speed').sort('id', t)"
              ".with_columns(trip=((t.diff() > 300) | pl.col('id').ne_missing(pl.col('id').shift())).cum_sum()).group_by('trip')"
              ".agg(pl.first('id'), start=t.min(), end=t.max(), duration=t.max() - t.min(), count=pl.len(), speed_mean=pl.mean('speed'))"
              ".drop('trip').sink_csv('out')")
    race("sessions of shuffled events", ROUNDS, [
        Entrant("csvresample", f"csvresample -T . --sort --by id --time timestamp --gap 5min --agg count,mean:speed {events} >out", check),
        Entrant("DuckDB", duckdb("SET preserve_insertion_order = false; COPY (SELECT id, min(t) AS start, max(t) AS end, max(t) - min(t) duration, "
                                 "count(*) count, avg(speed) speed_mean FROM (SELECT *, count_if(step > 300 OR step IS NULL) OVER (PARTITION BY id ORDER BY t) trip "
                                 "FROM (SELECT id, timestamp t, speed, timestamp - lag(timestamp) OVER (PARTITION BY id ORDER BY timestamp) step "
                                 f"FROM {read_csv(events, ',', {'timestamp': 'BIGINT', 'speed': 'DOUBLE'})})) GROUP BY id, trip) TO 'out'"), check, peer=True),
        Entrant("Polars", f"python -c {shlex.quote(polars)}", check, peer=True),
    ])


def lookup() -> None:
    events = generated("events", 20)
    devices = made("devices.csv", "echo id,owner,model; seq 4900 | awk '{ printf \"device-%05d,owner %d,M%d\\n\", $1 * 2, $1 % 97, $1 % 13 }'")
    check = rows_agree("id, timestamp, lat, lon, speed, owner, model")
    polars = (f"import polars as pl; pl.scan_csv({events!r}, infer_schema=False)"
              f".join(pl.scan_csv({devices!r}, infer_schema=False), on='id', how='left').sink_csv('out')")
    race("look up each event in 4,900 rows", ROUNDS, [
        Entrant("csvmjoin --lookup", f"csvmjoin --lookup --type left -k id {events} {devices} >out", check),
        Entrant("DuckDB", duckdb(f"SET preserve_insertion_order = false; COPY (FROM {read_csv(events, ',', {})} l "
                                 f"LEFT JOIN {read_csv(devices, ',', {})} r USING (id)) TO 'out'"), check, peer=True),
        Entrant("Polars", f"python -c {shlex.quote(polars)}", check, peer=True),
    ])


def seek() -> None:
    rows = int(199 * SCALE * 1e6)
    archive, few = generated("sorted", 199), made("small.csv", "generate events 1000 | csvxsort -k id,timestamp")
    race(f"index {gigabytes(archive):.1f} GB", ROUNDS, [
        Entrant("csvseek --index", f"csvseek --index {EVENT_KEYS} {archive}", ""),
        Entrant("csvmerge -c", f"csvmerge -c {EVENT_KEYS} {archive}", "", peer=True),
    ])
    device = f"device-{rows // 4000:05}"
    look_up = f"csvseek --from {device},1700040000 --to {device},1700060000 {archive}"
    shell(f"strace -f -y -o calls -e trace=read,pread64 {look_up} >out; "
          f"grep '^{device},' {archive} | awk -F, '$2 >= 1700040000 && $2 <= 1700060000' | cmp - <(tail -n +2 out)")
    read = sum(int(line.split()[-1]) for line in Path("calls").read_text().splitlines() if archive in line)
    print(f"  the index is 1/{Path(archive).stat().st_size // Path(archive + '.idx').stat().st_size} of the file; "
          f"a look-up reads {(read - Path('out').stat().st_size) // 1000} kB beyond its answer")
    race("200 look-ups, beside 200 sorts of 1,000 rows", ROUNDS, [
        Entrant("csvseek", f"for i in $(seq 200); do {look_up} >out; done", ""),
        Entrant("csvxsort", f"for i in $(seq 200); do csvxsort {EVENT_KEYS} {few} >out; done", "", peer=True),
    ])
    shell(f"rm calls {archive} {archive}.idx")


def group_race(title: str, file: str, ours: str, sql: str, polars: str, columns: str, types: dict[str, str], delimiter: str = ",") -> None:
    check = rows_agree(columns, delimiter)
    overrides = ", ".join(f"{name!r}: pl.{'Int64' if kind == 'BIGINT' else 'Float64'}" for name, kind in types.items())
    script = (f"import polars as pl; pl.scan_csv({file!r}, separator={delimiter!r}, infer_schema=False, schema_overrides={{{overrides}}})"
              f"{polars}.sink_csv('out', separator={delimiter!r})")
    race(f"{title}, {gigabytes(file):.2f} GB", ROUNDS, [
        Entrant(f"{ours.split()[0]} --sort", f"{ours.format(f'--sort -T . {file}')} >out", check),
        Entrant("DuckDB", duckdb(f"COPY (FROM {read_csv(file, delimiter, types)} {sql}) TO 'out' (DELIMITER '{delimiter}')"), check, peer=True),
        Entrant("Polars", f"python -c {shlex.quote(script)}", check, peer=True),
    ])


def range_race(title: str, file: str, key: str, value: str, delimiter: str) -> None:
    group_race(title, file, f"csvgroup -k {key} --agg low=min:{value},mean=mean:{value},high=max:{value} {{}}",
               f"SELECT {key}, min({value}) low, avg({value}) mean, max({value}) high GROUP BY 1 ORDER BY 1",
               f".group_by({key!r}).agg(low=pl.min({value!r}), mean=pl.mean({value!r}), high=pl.max({value!r})).sort({key!r})",
               f"{key}, low::DOUBLE, {rounded('mean')}, high::DOUBLE", {value: "DOUBLE"}, delimiter)


def rounded(column: str) -> str:
    """The nudge keeps a mean of decimals from lying on the edge between two roundings."""
    return f"floor({column}::DOUBLE * 1000 + 0.123456789)"


def group() -> None:
    events = generated("events", 10)
    range_race("min, mean and max of 5,000 ids", events, "id", "speed", ",")
    group_race("hourly buckets of shuffled events", events, "csvresample --time timestamp --every 3600 --agg count,mean=mean:speed {}",
               "SELECT timestamp // 3600 * 3600 AS timestamp, count(*) count, avg(speed) mean GROUP BY 1 ORDER BY 1",
               ".group_by(pl.col('timestamp') // 3600 * 3600).agg(count=pl.len(), mean=pl.mean('speed')).sort('timestamp')",
               f"timestamp, count, {rounded('mean')}", {"timestamp": "BIGINT", "speed": "DOUBLE"})
    group_race("distinct addresses by status", generated("weblog", 7), "csvgroup -k status --agg users=distinct:ip {}",
               "SELECT status, count(DISTINCT ip) users GROUP BY 1 ORDER BY 1",
               ".group_by('status').agg(users=pl.n_unique('ip')).sort('status')", "status, users", {})
    group_race("the top 20 of millions of URLs", generated("pages", 6), "csvgroup -k url --agg count {} | csvxsort -T . -k count:nr --limit 20",
               "SELECT url, count(*) count GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20",
               ".group_by('url').agg(count=pl.len()).sort(['count', 'url'], descending=[True, False]).head(20)", "url, count", {})
    range_race("min, mean and max of 400 stations", generated("stations", 100), "station", "temperature", ";")


def group_counts() -> None:
    rows = int(100e6 * SCALE)
    for groups in (10**power for power in range(1, 9) if 10**power <= rows):
        # 7,368,787 is a prime, so the rows go through all the groups in a scattered order.
        file = made(f"groups-{groups}-{rows}.csv", f"mawk 'BEGIN {{ print \"k,v\"; for (i = 0; i < {rows}; i++) "
                                  f"printf \"k%d,%d\\n\", i * 7368787 % {groups}, i % 997 }}'")
        action = "csvgroup -T . -k k --agg count,sum:v"
        entrants = [Entrant("csvgroup --sort", f"{action} --sort {file} >out", "cksum <out"),
                    Entrant("csvxsort | csvgroup", f"csvxsort -T . -k k {file} | {action} >out", "cksum <out", peer=True)]
        race(f"{groups:,} groups", ROUNDS, entrants)
        print("  ns for each row:", " against ".join(f"{entrant.median / rows * 1e9:.0f}" for entrant in entrants))
        os.remove(file)


def compare_large() -> None:
    reconcile(36, 1)


def split() -> None:
    events, people = generated("events", 20), generated("people", 16)
    records = "tail -q -n +2 $(ls -v out/*) | cksum"
    race("split by rows", ROUNDS, [
        Entrant("csvsplit -l", f"csvsplit -l 1000000 -p out/ {events} >/dev/null", records),
        Entrant("xsv split", f"xsv split -s 1000000 out {events}", records, peer=True),
    ])
    counts = "for piece in out/*; do wc -l <$piece; done | sort"
    race("split by value", ROUNDS, [
        Entrant("csvsplit --by-value", f"csvsplit -k STATE --by-value -p out/ {people} >/dev/null", counts),
        Entrant("xsv partition", f"xsv partition -d '\\t' STATE out {people}", counts, peer=True),
    ])
    race("split by bytes", ROUNDS, [
        Entrant("csvsplit -b", f"csvsplit -b 64M -p out/ {events} >/dev/null", records),
        Entrant("split -C", f"mkdir out; split -C 64M {events} out/", "cat out/* | tail -n +2 | cksum", peer=True),
    ])


def profile() -> None:
    for shape in SHAPES[:4]:
        file = generated(shape.name, shape.millions / 2)
        # The two spell numbers and times differently, so only the ranges of text and integers must agree.
        ours = duckdb("SELECT \"column\", \"values\"::BIGINT + empty::BIGINT, CASE WHEN kind IN ('text', 'integer') THEN [min, max] END "
                      f"FROM {read_csv('out', ',', {})}")
        theirs = duckdb("SELECT column_name, count::BIGINT, CASE WHEN column_type IN ('VARCHAR', 'BIGINT') THEN [min, max] END "
                        f"FROM {read_csv('out', ',', {})}")
        race(f"profile {shape.name}, {gigabytes(file):.2f} GB", ROUNDS, [
            Entrant("csvprofile", f"csvprofile -q {file} >out", ours),
            Entrant("csvprofile, pipe", f"cat {file} | csvprofile -q >out", ours),
            Entrant("DuckDB SUMMARIZE", duckdb(f"COPY (FROM (SUMMARIZE FROM read_csv('{file}', quote='\"', escape='\"'))) TO 'out'"), theirs, peer=True),
        ])


def load() -> None:
    file = generated("requests", 22)
    names = shell(f"head -n 1 {file}").strip().split(",")
    create = shlex.quote(f"DROP TABLE IF EXISTS log; CREATE TABLE log ({', '.join(name + ' TEXT' for name in names)})")
    count = "'SELECT count(*), sum(length(path) + length(agent)) FROM log'"
    helpers = f"bats_require_minimum_version() {{ :; }}; . {TESTS}/helpers.bash; . {TESTS}/servers/servers.bash"
    servers, postgresql, mariadb = shell(f"{helpers}; make_server_directory; start_postgresql -c max_wal_size=8GB; "
                                         "start_mariadb --character-set-server=utf8mb4 --innodb-buffer-pool-size=4G --innodb-log-file-size=2G; "
                                         "echo $SERVERS $POSTGRESQL $MARIADB").split()
    psql, client = f"psql -XqAt '{postgresql}' -c", f"mariadb --no-defaults --local-infile -NB -u root -S {servers}/mariadb.socket test -e"
    rivals = [
        ("sqlite3 .import", "out", "sqlite3 out", f"'.import --csv --skip 1 {file} log'"),
        ("psql \\copy", postgresql, psql, f"'\\copy log FROM {file} CSV HEADER'"),
        ("LOAD DATA LOCAL", mariadb, client,
         shlex.quote(f"LOAD DATA LOCAL INFILE '{file}' INTO TABLE log CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' IGNORE 1 LINES")),
    ]
    try:
        for name, target, sql, statement in rivals:
            check, before = f"{sql} {count}", f"{sql} {create} 2>/dev/null; sync"
            race(f"load {gigabytes(file):.2f} GB beside {name}", ROUNDS, [
                Entrant("csvload", f"csvload --table log '{target}' {file}", check, before=before),
                Entrant(name, f"{sql} {statement}", check, peer=True, before=before),
            ])
            shell(before)
    finally:
        shell(f"{helpers}; SERVERS={servers} stop_servers")


def main() -> None:
    suites = {each.__name__: each for each in [sort, cliffs, values, compressed, threads, beyond, merge, pipeline, small, calc, profile, resample, window, compare, lookup, group, group_counts, seek, split, scale, compare_large, load]}
    if not set(sys.argv[4:]) <= set(suites):
        raise SystemExit(f"the suites are: {' '.join(suites)}")
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    os.environ["LC_ALL"] = "C"
    print(f"{JOBS} CPUs; medians of {ROUNDS} rounds; a ratio is against the fastest peer")
    print(shell("echo DuckDB $(duckdb --version); python -c 'import polars; print(\"Polars\", polars.__version__)'; "
                "sort --version | sed -n 1p; echo xsv $(xsv --version)"), flush=True)
    for name in sys.argv[4:] or suites:
        suites[name]()


main()
