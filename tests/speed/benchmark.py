"""Times `revisage remove` beside ffmpeg's delogo filter, which does little but decode and encode.

Prints a Markdown table of wall time, the ratio to delogo, peak memory, the time in each stage, and the time
that the editor takes to preview every frame.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

RATE = 25
HEIGHTS = {"360p": 360, "1080p": 1080, "4K": 2160}
LOOP_SECONDS = 5


@dataclass(frozen=True)
class Case:
    """`box` is in the pixels of the 640x360 sample, whose face is 150 wide."""

    box: tuple[int, int, int, int]
    opacity: float
    options: tuple[str, ...] = ()
    copies: bool = False  # The mask is on a twelfth of the clip, and the rest may be copied.


FACE = (276, 226, 52, 40)
CASES = {
    "translucent": Case((500, 20, 110, 40), 0.5),
    "opaque": Case((500, 20, 110, 40), 1),
    "face": Case(FACE, 1, ("--exact",)),
    "face-draft": Case(FACE, 1, ("--exact", "--quality", "draft")),
    "face-classical": Case(FACE, 1, ("--exact", "--method", "classical")),
    "smart": Case((500, 20, 110, 40), 1, copies=True),
}


@dataclass
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float
    stages: dict[str, float]


def ffmpeg(*arguments):
    return ["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)]


def measure(command):
    """Runs a command. A stage lasts from its first progress line to the first line of the next."""
    stages, stage = defaultdict(float), "Starting"
    start = mark = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            now = time.monotonic()
            stages[stage] += now - mark
            stage, mark = json.loads(line).get("stage", stage), now
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return Measurement(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, stages)


def make_clip(sample, case, height, seconds, work):
    """The sample, enlarged, with grain and a striped mark, played forwards and backwards in a loop."""
    x, y, width, tall = box = [value * height // 360 for value in case.box]
    bar = tall // 5
    mark = [f"drawbox={x + bar}:{y + row * bar}:{width - 2 * bar}:{bar}:white@{case.opacity}:fill" for row in (1, 3)]
    there_and_back = f"fps={RATE},trim=duration={LOOP_SECONDS / 2},split[a][b];[b]reverse[c];[a][c]concat"
    # On subsampled chroma, drawbox would blend each sample four times.
    filters = ",".join([there_and_back, f"scale=-2:{height}", "noise=c0s=4:c0f=t", "format=yuv444p", *mark, "format=yuv420p"])
    loop, clip = work / f"{height}-{case.box}-{case.opacity}.mp4", work / "clip.mp4"
    if not loop.exists():
        subprocess.run(ffmpeg("-i", sample, "-an", "-filter_complex", filters, "-t", LOOP_SECONDS,
                              "-preset", "veryfast", "-crf", 20, "-g", 50, loop), check=True)
    subprocess.run(ffmpeg("-stream_loop", -1, "-i", loop, "-frames:v", seconds * RATE, "-c", "copy", clip), check=True)
    return clip, box


def preview_seconds(build, clip, box, masked, options):
    names = ["CLIP", "X", "Y", "W", "H", "FIRST", "LAST", "OPTIONS"]
    values = [clip, *box, *masked, " ".join(options)]
    environment = os.environ | {f"PREVIEW_{name}": str(value) for name, value in zip(names, values, strict=True)}
    output = subprocess.run([build / "bin/editor_benchmark", "PreviewBenchmark"], env=environment, check=True,
                            capture_output=True, text=True).stdout
    return float(re.search(r"seconds (\S+)", output)[1])


def run_case(settings, name, size, seconds, work):
    case = CASES[name]
    seconds *= 6 if case.copies else 1
    sample = settings.build / "share/revisage/samples/single_face.mp4"
    clip, box = make_clip(sample, case, HEIGHTS[size], seconds, work)
    frames = seconds * RATE
    masked = (frames // 2, frames // 2 + frames // 12 - 1) if case.copies else (0, frames - 1)
    how = (["--range", "{}:{}".format(*masked)] if case.copies
           else ["--codec", "h264", "--crf", "18", "--preset", settings.preset])
    with tempfile.TemporaryDirectory(dir=work) as cache:
        ours = measure([settings.build / "bin/revisage", "remove", clip, "--box", ",".join(map(str, box)),
                        *case.options, *how, "--cache", cache, "--progress", "json", "--overwrite", "-o", work / "a.mp4"])
    ratios = "| | |"
    if not settings.alone:
        floor = measure(ffmpeg("-i", clip, "-vf", "delogo={}:{}:{}:{}".format(*box), "-c:v", "libx264",
                               "-crf", 18, "-preset", settings.preset, work / "b.mp4"))
        ratios = f"{ours.seconds / floor.seconds:.2f} | {ours.cpu_seconds / floor.cpu_seconds:.2f} |"
        ratios += f" {preview_seconds(settings.build, clip, box, masked, case.options):.1f} |"
    stages = ", ".join(f"{stage} {spent:.1f}" for stage, spent in ours.stages.items() if spent >= 0.05)
    print(f"| {name} | {size} | {seconds} | {ours.seconds:.1f} | {ours.cpu_seconds:.1f} | {ratios} "
          f"{ours.megabytes:.0f} | {stages} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="./run benchmark", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--sizes", nargs="+", choices=HEIGHTS, default=list(HEIGHTS))
    parser.add_argument("--seconds", nargs="+", type=int, default=[10], help="clip lengths; smart takes six times as long")
    parser.add_argument("--preset", default="fast", help="x264's, for both programs")
    parser.add_argument("--alone", action="store_true", help="run neither delogo nor the editor")
    settings = parser.parse_args()
    print("| Case | Size | Clip, s | Wall, s | CPU, s | Wall / delogo | CPU / delogo | Editor, s | Peak, MB | Stages, s |")
    print("| --- " * 10 + "|")
    with tempfile.TemporaryDirectory(dir=settings.build) as work:
        for size in settings.sizes:
            for name in settings.cases:
                for seconds in settings.seconds:
                    run_case(settings, name, size, seconds, Path(work))


if __name__ == "__main__":
    main()
