"""The paper's 39 features: 13 PLP coefficients from 25 ms Hamming windows every 10 ms, and their deltas."""

import io
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from tqdm import tqdm

from training.data.corpus import Clip
from training.data.hmm.kaldi import in_shards, read_table, run, write_lines
from tutor.acoustics.sound import RATE

HOP = RATE // 100
PAD_FRAMES = 8
"""Silence put at both ends, since many clips start right at the consonant and the HMM starts in silence."""
PEAK_RMS = 4000
"""Every clip's loudest 10 ms is brought to this level."""
DITHER_RMS = 5
"""58 dB down. Digital silence would give the silence model no variance."""
SPEECH_LOG_ENERGY = 15.5
"""30 dB down. A speaker's mean is taken above it, so that it does not depend on how long the pauses are."""


@dataclass(frozen=True)
class Utterance:
    """A clip whose features are on disk."""

    name: str
    clip: Clip
    location: str
    frames: int
    """With the padding."""


def _wav(clip: Clip) -> bytes:
    samples = clip.load()
    samples = np.pad(samples, (0, -len(samples) % HOP))
    peak = np.sqrt(np.square(samples).reshape(-1, HOP).mean(axis=1).max())
    padded = np.pad(samples * (PEAK_RMS / max(peak, 1e-6)), PAD_FRAMES * HOP)
    padded += DITHER_RMS * np.random.default_rng(zlib.crc32(clip.key.encode())).standard_normal(
        len(padded), np.float32
    )
    file = io.BytesIO()
    soundfile.write(file, padded.clip(-32767, 32767).astype(np.int16), RATE, format="WAV")
    return file.getvalue()


def extract(clips: Sequence[Clip], folder: Path, label: str) -> list[Utterance]:
    """Features in `folder`, in files named after `label`. They are computed only once."""
    named = [(f"{label}{index:06}", clip) for index, clip in enumerate(clips)]
    if not (folder / f"{label}.frames").exists():
        _compute(named, folder, label)
    locations, frames = read_table(folder / f"{label}.scp"), read_table(folder / f"{label}.frames")
    return [Utterance(name, clip, locations[name], int(frames[name])) for name, clip in named]


def _compute(named: Sequence[tuple[str, Clip]], folder: Path, label: str) -> None:
    progress = tqdm(desc=f"PLP features ({label})", total=len(named), unit="clip")

    def waves(share: Sequence[tuple[str, Clip]]) -> Iterator[bytes]:
        for name, clip in share:
            yield f"{name} ".encode() + _wav(clip)
            progress.update()

    def plp(job: int, share: Sequence[tuple[str, Clip]]) -> str:
        # Without snipped edges, frame i is centred on the middle of the i-th 10 ms.
        options = "--window-type=hamming --snip-edges=false --dither=0"
        run(folder, f"compute-plp-feats {options} ark:- ark,scp:plp.{job}.ark,plp.{job}.scp", waves(share))
        return f"plp.{job}.scp"

    with progress:
        scripts = " ".join(in_shards(plp, named))
    speakers = defaultdict(list)
    for name, clip in named:
        speakers[f"s{zlib.crc32(clip.row.get('speaker', clip.key).encode())}"].append(name)
    write_lines(folder / "spk2utt", (f"{speaker} {' '.join(names)}" for speaker, names in speakers.items()))
    write_lines(folder / "utt2spk", (f"{n} {speaker}" for speaker, names in speakers.items() for n in names))
    run(
        folder,
        f"""LC_ALL=C sort {scripts} > plp.scp
        compute-vad --vad-energy-mean-scale=0 --vad-energy-threshold={SPEECH_LOG_ENERGY} scp:plp.scp ark:vad
        compute-cmvn-stats --spk2utt=ark:spk2utt --weights=ark:vad scp:plp.scp ark:cmvn
        apply-cmvn --utt2spk=ark:utt2spk ark:cmvn scp:plp.scp ark:- | add-deltas ark:- ark:- |
            copy-feats --write-num-frames=ark,t:frames ark:- ark,scp:{label}.ark,{label}.scp
        rm plp.* vad cmvn spk2utt utt2spk
        mv frames {label}.frames""",
    )
