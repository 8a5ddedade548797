"""Holds csvresample's buckets under --tz to a walk along the zone's clock, minute by minute."""
import subprocess
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

CHANGES = {
    "Europe/Berlin": ["2024-03-31", "2024-10-27"],
    "America/Havana": ["2024-03-10", "2024-11-03"],  # at midnight
    "Australia/Lord_Howe": ["2024-04-07", "2024-10-06"],  # by half an hour
    "Asia/Kathmandu": ["2024-01-01"],
}


def buckets(times, width):
    """Up to an hour wide, a bucket ends where the clock jumps; a wider one only moves forward."""
    rows, current = [], None
    for time in times:
        slot = (time.toordinal() * 1440 + time.hour * 60 + time.minute) // width
        key = (slot, time.utcoffset()) if width <= 60 else max(slot, current or slot)
        if key != current:
            rows.append([time.isoformat().replace("+00:00", "Z"), 0])
        rows[-1][1] += 1
        current = key
    return [f"{start},{count}" for start, count in rows]


for name, days in CHANGES.items():
    for day in days:
        start = datetime.fromisoformat(day).replace(tzinfo=timezone.utc) - timedelta(days=2)
        times = [(start + timedelta(minutes=n)).astimezone(ZoneInfo(name)) for n in range(4 * 1440)]
        with_offsets = [time.isoformat() for time in times]
        for width in [15, 40, 60, 90, 120, 360]:
            for spelled in [with_offsets, [text[:19] for text in with_offsets]]:
                got = subprocess.run(
                    ["csvresample", "--time", "t", "--every", f"{width}min", "--tz", name, "--agg", "count"],
                    input="\n".join(["t", *spelled, ""]), text=True, capture_output=True, check=True,
                ).stdout.splitlines()
                assert got[2:] == buckets(times, width)[1:], (name, day, width)  # the first is cut
