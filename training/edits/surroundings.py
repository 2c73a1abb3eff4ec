"""Homes and their microphones: echo, noise, hum, clicks, breaths, pops, colouring and noise suppression."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from scipy.ndimage import gaussian_filter, uniform_filter
from scipy.signal import fftconvolve, istft, stft

from training.data.corpus import clips
from training.data.vot_marks import MS
from tutor.acoustics.filters import band_pass, fft_size, smooth
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE, Floats

ECHO = RATE * 6 // 10


def _gain(db: float) -> float:
    return float(10 ** (db / 20))


def _unit(samples: Floats) -> Floats:
    return (samples / (samples.std() + 1e-9)).astype(np.float32)


def at_level(level_db: float, sound: Floats) -> Floats:
    """Against a voice of unit power."""
    return _unit(sound) * _gain(level_db)


def colouring(size: int, spread_db: float, rng: Generator) -> Floats:
    """A smooth random frequency response, for an FFT of `size`."""
    knots = int(rng.integers(4, 14))
    position = np.log1p(np.fft.rfftfreq(size, 1 / RATE) / 300) / np.log1p(RATE / 2 / 300)
    db = rng.normal(0, spread_db, knots) + np.linspace(-1, 1, knots) * rng.normal(0, spread_db)
    return np.interp(position, np.linspace(0, 1, knots), 10 ** (db / 20)).astype(np.float32)


def _coloured(samples: Floats, spread_db: float, rng: Generator) -> Floats:
    size = fft_size(len(samples))
    return np.fft.irfft(np.fft.rfft(samples, size) * colouring(size, spread_db, rng))[: len(samples)]


def _gate(length: int, start: float, end: float, rng: Generator) -> Floats:
    fade = rng.uniform(0, 1) ** 2 * 60 * MS + 1
    return np.interp(np.arange(length), [start - fade, start, end, end + fade], [0, 1, 1, 0]).astype(
        np.float32
    )


def _wandering(length: int, pace: float, rng: Generator) -> Floats:
    """Random values about zero that change every `pace` samples."""
    values = rng.standard_normal(int(length / pace) + 2)
    return np.interp(np.arange(length) / pace, np.arange(len(values)), values)


def click(rng: Generator) -> Floats:
    """A key, a mouse button or a lip smack, with a peak of one."""
    length = 40 * MS
    time = np.arange(length)
    ring = rng.standard_normal(length) + rng.uniform(0, 3) * np.sin(time * rng.uniform(0.1, 2))
    sound = _coloured(ring * np.exp(-time / (rng.uniform(0.3, 6) * MS)), 8, rng)
    if rng.random() < 0.4:
        sound = sound + np.roll(sound, int(rng.uniform(3, 20) * MS)) * rng.uniform(0.2, 1)
    return sound / np.abs(sound).max()


def inhalation(rng: Generator) -> Floats:
    length = int(rng.uniform(100, 450) * MS)
    return _unit(
        band_pass(_coloured(rng.standard_normal(length), 7, rng), 400, 5000, order=2) * np.hanning(length)
    )


def pop(samples: Floats, burst: int, voicing: int, rng: Generator) -> None:
    """Add the thump of a puff of air on a close microphone."""
    length = min(int(max(voicing - burst, 20 * MS) * rng.uniform(0.6, 1.4)), len(samples) - burst)
    if length > 10 * MS:
        thump = band_pass(rng.standard_normal(length), 15, rng.uniform(60, 300), order=2)
        thump *= np.interp(np.arange(length), [0, rng.uniform(2, 9) * MS, length], [0, 1, 0])
        samples[burst : burst + length] += at_level(rng.uniform(-14, 11), thump)


def gust(samples: Floats, burst: int, voicing: int, rng: Generator) -> None:
    """Add breath that flutters on the microphone, at times almost like a deep voice, and on into the vowel."""
    start = burst + int(rng.uniform(0, 0.6) * (voicing - burst))
    length = min(
        int((voicing - start) * rng.uniform(0.5, 1.2) + rng.uniform(10, 35) * MS), len(samples) - start
    )
    if length > 10 * MS:
        top_hz = rng.uniform(50, 260)
        wind = band_pass(rng.standard_normal(length), top_hz * rng.uniform(0.1, 0.8), top_hz, order=2)
        # The flutter is quickest where the breath is strongest.
        speed = np.linspace(rng.uniform(1, 1.5), rng.uniform(0.5, 1), length)
        wind = np.interp(np.cumsum(speed / speed.mean()), np.arange(length), wind)
        wind *= np.interp(np.linspace(0, 1, length), [0, rng.uniform(0.05, 0.5), 1], [0, 1, 0]) ** 1.5
        samples[start : start + length] += at_level(rng.uniform(-16, 8), wind)


@dataclass(frozen=True)
class Surroundings:
    steady: list[Floats]
    events: list[Floats]
    rooms: list[Floats]

    @classmethod
    def load(cls, corpus: Path, split: Literal["train", "dev"]) -> "Surroundings":
        noises = clips(corpus, split, "noise")
        steady, events = ([c.load() for c in noises if c.row["kind"] == kind] for kind in ("steady", "event"))
        rooms = [clip.load() for clip in clips(corpus, split, "rooms")]
        return cls(steady, events, [room[np.abs(room).argmax() :][:ECHO] for room in rooms])

    def noise(self, length: int, rng: Generator) -> Floats:
        """Of unit power: a rumble, a hiss or a patter."""
        noise = self._steady(length, rng)
        if rng.random() < 0.35:
            noise = band_pass(noise, rng.uniform(200, 3000), order=int(rng.integers(1, 3)))
        if rng.random() < 0.2:
            noise *= np.exp(_wandering(length, rng.uniform(1, 6) * MS, rng) * rng.uniform(0.1, 0.6))
        return _unit(noise)

    def _steady(self, length: int, rng: Generator) -> Floats:
        if rng.random() < 0.55:
            source, speed = self.steady[rng.integers(len(self.steady))], rng.uniform(0.7, 1.3)
            start = int(rng.integers(len(source)))
            noise = source.take(np.arange(start, start + int(length * speed) + 8), mode="wrap")
            return _unit(_coloured(soxr.resample(noise, speed, 1, "QQ")[:length], 5, rng))
        size = fft_size(length)
        tilt = (np.fft.rfftfreq(size, 1 / RATE).clip(min=40) / 1000) ** -rng.uniform(0, 1.7)
        spectrum = rng.standard_normal(2 * len(tilt), np.float32).view(np.complex64)
        return _unit(np.fft.irfft(spectrum * tilt.astype(np.float32) * colouring(size, 5, rng))[:length])

    def non_speech(self, length: int, rng: Generator) -> Floats:
        """Something loud that is not a syllable."""
        sound, choice = np.zeros(length, np.float32), rng.random()
        if choice < 0.38:
            source = self.events[rng.integers(len(self.events))]
            loud = np.flatnonzero(np.abs(source) > 0.3 * np.abs(source).max())
            start = max(0, int(rng.choice(loud)) - int(rng.integers(1000, 10000)))
            event = soxr.resample(source[start:][: 2 * length], np.exp(rng.uniform(-0.3, 0.4)), 1, "LQ")[
                :length
            ]
            sound[: len(event)] = event[::-1] if rng.random() < 0.2 else event
        elif choice < 0.5:  # A sneeze, a cough or a bark: a rough burst of sound through some resonances.
            frames = int(rng.integers(10, 60))
            pitch = rng.uniform(300, 800) * np.exp(
                rng.normal(0, 0.04, frames).cumsum() + rng.normal(0, 0.06, frames)
            )
            cry = _unit(hum(pitch, rolloff=rng.uniform(0, 1))) * rng.uniform(0, 1.5) + rng.standard_normal(
                frames * 160
            )
            peak = rng.uniform(0.02, 0.5)
            cry = (
                _coloured(cry, 11, rng) * np.interp(np.linspace(0, 1, len(cry)), [0, peak, 1], [0, 1, 0]) ** 2
            )
            sound[rng.integers(length - len(cry)) :][: len(cry)] = cry
        elif choice < 0.57:  # A beep, a whistle or a squeak.
            frames = int(rng.integers(10, 100))
            pitch = np.exp(np.interp(np.arange(frames), [0, frames / 2, frames], rng.normal(0, 0.15, 3)))
            beep = hum(pitch * rng.uniform(480, 950), rolloff=rng.uniform(0, 4))
            sound[rng.integers(length - len(beep)) :][: len(beep)] = beep
        elif choice < 0.75:
            for _ in range(rng.integers(1, 6)):
                event = click(rng) if rng.random() < 0.6 else inhalation(rng) / 5
                sound[rng.integers(length - len(event)) :][: len(event)] += event * rng.uniform(0.2, 1)
        else:
            sound = self.noise(length, rng) * _gate(
                length, *np.sort(rng.integers(0, length, 2)) + np.array([-2000, 2000]), rng
            )
        return sound

    def spoil(self, samples: Floats, speech: tuple[int, int], rng: Generator) -> Floats:
        """A take as a home would record it. Its voice is at unit power, and `speech` is its span."""
        samples = samples.astype(np.float32)
        for chance, make, level_db, gap_ms in (
            (0.25, click, (-22, 12), 400),
            (0.1, inhalation, (-35, -14), 200),
        ):
            if rng.random() < chance:
                event = make(rng) * _gain(rng.uniform(*level_db))
                end = speech[0] - int(rng.uniform(0, 1) ** 2 * gap_ms * MS)
                if rng.random() < 0.2:
                    end = len(samples) - int(rng.integers(4000))
                if end > 0:
                    samples[max(0, end - len(event)) : end] += event[-end:]
        samples = self._through_room_and_microphone(samples, rng)
        if rng.random() < 0.2:  # A noise gate, or a clip pasted into silence: the background comes and goes.
            before, after = rng.uniform(0, 450 * MS, 2)
            gate = _gate(len(samples), speech[0] - before, speech[1] + after, rng)
            samples = (samples + self.noise(len(samples), rng) * _gain(-rng.uniform(10, 32))) * gate
        if noisy := rng.random() < 0.55:
            samples += self.noise(len(samples), rng) * _gain(-rng.uniform(9, 40))
        if rng.random() < 0.08:
            mains = hum(
                np.full(len(samples) // 160 + 1, rng.choice([50, 60, 100, 120])), rolloff=rng.uniform(0.5, 3)
            )
            samples += at_level(-rng.uniform(12, 40), mains[: len(samples)])
        if rng.random() < (0.35 if noisy else 0.12):
            samples = suppress_noise(samples, rng)
        if rng.random() < 0.12:
            samples = with_gain_control(samples, rng)
        if rng.random() < 0.07:
            samples = through_opus(samples, rng.uniform(6, 20))
        if rng.random() < 0.15:  # A headset.
            high_hz = rng.choice([3400, 3800, 3900, 4000, rng.uniform(4000, 7500)])
            samples = band_pass(samples, 0, high_hz, order=int(rng.choice([8, 20, 40])))
        if rng.random() < 0.06:
            limit = np.abs(samples).max() * rng.uniform(0.3, 1)
            samples = np.tanh(samples / limit) * limit
        return samples.astype(np.float32)

    def across_a_room(self, samples: Floats, rng: Generator) -> Floats:
        """A voice at unit power, as a laptop hears it from a little way off: with echo, over steady noise."""
        echo = self.rooms[rng.integers(len(self.rooms))].copy()
        echo[: 3 * MS] = 0
        wet = fftconvolve(samples, echo)[: len(samples)]
        wet *= samples.std() / wet.std() * _gain(-rng.uniform(7, 14))
        return (samples + wet + self._steady(len(samples), rng) * _gain(-rng.uniform(13, 21))).astype(
            np.float32
        )

    def _through_room_and_microphone(self, samples: Floats, rng: Generator) -> Floats:
        size = fft_size(len(samples) + ECHO // 2)
        dry = np.fft.rfft(samples, size)
        spectrum, power = dry, np.vdot(dry, dry).real
        if rng.random() < 0.45:
            decay = np.exp(-6.9 * np.arange(ECHO) / (RATE * rng.uniform(0.15, 0.9)))
            if rng.random() < 0.4:
                room = self.rooms[rng.integers(len(self.rooms))]
                echo = soxr.resample(room, rng.uniform(0.8, 1.3), 1, "QQ")[:ECHO]
            else:
                echo = rng.standard_normal(ECHO) * decay
                echo[rng.integers(0, 30 * MS, 6)] += rng.normal(0, rng.uniform(0, 12), 6)
            echo[: int(rng.uniform(1.5, 8) * MS)] = 0
            wet = dry * np.fft.rfft(echo.astype(np.float32), size) * colouring(size, 3, rng)
            spectrum = dry + wet * (power / (np.vdot(wet, wet).real + 1e-12)) ** 0.5 * _gain(
                -rng.uniform(4, 22)
            )
        response = colouring(size, rng.uniform(0, 5), rng)
        if rng.random() < 0.35:
            response /= (1 + (rng.uniform(60, 330) / np.fft.rfftfreq(size, 1 / RATE).clip(min=1)) ** 4) ** 0.5
        if rng.random() < 0.12:  # A dull microphone, or one that faces away.
            response /= 1 + (np.fft.rfftfreq(size, 1 / RATE) / rng.uniform(1500, 5000)) ** rng.uniform(1, 3)
        spectrum = spectrum * response
        spectrum *= (power / (np.vdot(spectrum, spectrum).real + 1e-12)) ** 0.5
        return np.fft.irfft(spectrum)[: len(samples)].astype(np.float32)


def suppress_noise(samples: Floats, rng: Generator) -> Floats:
    """What a call's noise suppression or a thrifty codec does: quiet cells sink, and onsets open late."""
    size = int(rng.choice([128, 256, 512]))
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size).astype(np.float32)
    spectra = np.fft.rfft(sliding_window_view(np.pad(samples, size), size)[:: size // 2] * window)
    local = uniform_filter(spectra.real**2 + spectra.imag**2, (rng.integers(1, 4), rng.integers(2, 9)))
    local = np.roll(local.clip(min=0), int(size == 128 and rng.random() < 0.5), axis=0)
    noise = np.percentile(local[::4], 20, axis=0) * rng.uniform(1, 6)
    if rng.random() < 0.4:  # A fierce one also eats what is faint beside the voice, such as breath.
        noise = noise + local.max() * _gain(-2 * rng.uniform(28, 50))
    gains = (local / (local + noise + 1e-12)).clip(min=_gain(-rng.uniform(10, 50)))
    first, second = np.split(np.fft.irfft(spectra * gains) * window, 2, axis=1)
    return (first[1:] + second[:-1]).ravel()[size // 2 :][: len(samples)].astype(np.float32)


def with_gain_control(samples: Floats, rng: Generator) -> Floats:
    """A laptop's automatic gain, which lifts the background and turns the voice down as it swells."""
    power = smooth(
        np.square(samples[: len(samples) // MS * MS]).reshape(-1, MS).mean(1), int(rng.uniform(30, 250))
    )
    gain = (power / power.max() + _gain(-2 * rng.uniform(10, 25))) ** -rng.uniform(0.1, 0.35)
    late = np.arange(len(samples)) / MS - rng.uniform(0, 60)
    return (samples * np.interp(late, np.arange(len(gain)), gain / gain.min())).astype(np.float32)


def through_opus(samples: Floats, kbit_s: float) -> Floats:
    """Coded and decoded, as in a call or a voice memo."""
    file, peak = io.BytesIO(), 2 * np.abs(samples).max() + 1e-9
    # libsndfile spreads its levels evenly from 256 to 6 kbit/s.
    soundfile.write(file, samples / peak, RATE, "OPUS", format="OGG", compression_level=(256 - kbit_s) / 250)
    return soundfile.read(io.BytesIO(file.getvalue()), dtype="float32")[0][: len(samples)] * peak


def whispered(take: Floats, rng: Generator) -> Floats:
    """Noise with the take's formants."""
    hz, _, voice = stft(take, RATE)
    formants = gaussian_filter(np.abs(voice) ** 2, (2, 1)) ** 0.5 * (hz[:, None] / 700).clip(max=1) ** 2
    return istft(formants * stft(rng.standard_normal(len(take)), RATE)[2], RATE)[1]
