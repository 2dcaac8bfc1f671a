// Saves the dialog's figures as files. The st-key-* classes are those that Streamlit documents for `key=`.
const downloadImage = (event) => {
  const button = event.target.closest("button")?.closest('[class*="st-key-plotly-download-"]');
  if (!button) return;
  // The server has nothing to do for this click.
  event.stopPropagation();
  const [, format, index] = button.className.match(/st-key-plotly-download-(\w+)-(\d+)/);
  const plot = document.querySelector(`.st-key-plotly-figure-${index} .js-plotly-plot`);
  if (!plot) return;
  const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
  globalThis.Plotly.downloadImage(plot, { format, filename: `descent-lab-figure-${Number(index) + 1}`, ...size });
};

const ID_LENGTH = 32;
let savedId = "";

// `data` is an id and then the file. Streamlit passes it again when the theme changes.
const downloadHtml = (data) => {
  const id = new TextDecoder().decode(data.subarray(0, ID_LENGTH));
  if (id === savedId) return;
  savedId = id;
  const href = URL.createObjectURL(new Blob([data.subarray(ID_LENGTH)], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: "descent-lab-plotly.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

export default ({ data }) => {
  if (data) downloadHtml(data);
  document.addEventListener("click", downloadImage, true);
  return () => document.removeEventListener("click", downloadImage, true);
};
