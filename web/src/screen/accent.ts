/** An accent gives only its hue; the styles choose lightness, so any accent stays readable. */

function hueAndChroma(hex: string): [hue: number, chroma: number] {
  const [r = 0, g = 0, b = 0] = [1, 3, 5].map((at) => {
    const channel = Number.parseInt(hex.slice(at, at + 2), 16) / 255;
    return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  });
  // From linear sRGB to Oklab's two colour axes.
  const long = Math.cbrt(0.4122 * r + 0.5363 * g + 0.0514 * b);
  const medium = Math.cbrt(0.2119 * r + 0.6807 * g + 0.1074 * b);
  const short = Math.cbrt(0.0883 * r + 0.2817 * g + 0.63 * b);
  const redness = 1.978 * long - 2.4286 * medium + 0.4506 * short;
  const yellowness = 0.0259 * long + 0.7828 * medium - 0.8087 * short;
  return [(Math.atan2(yellowness, redness) * 180) / Math.PI, Math.hypot(redness, yellowness)];
}

const HUES = [265, 160, 40, 305, 225, 10];

/** Without an accent, the game's id picks one. */
export function applyAccent(accent: string | undefined, id: string): void {
  const sum = [...id].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  const [hue, chroma] = accent ? hueAndChroma(accent) : [HUES[sum % HUES.length], 0.14];
  const { style } = document.documentElement;
  style.setProperty("--accent-hue", String(hue));
  style.setProperty("--accent-chroma", String(Math.min(chroma, 0.16)));
}
