// Runs in a report: presses each plot's SVG and PNG buttons, and measures the files that they offer.
/* exported measureExports */

function press(button) {
  return new Promise(resolve => {
    HTMLAnchorElement.prototype.click = function() { resolve(this.href); };
    button.click();
  });
}

/** The boxes are where the browser draws things, not where Vega expects it to. */
async function measureSvg(address) {
  const source = await (await fetch(address)).text();
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const holder = document.body.appendChild(document.createElement("div"));
  holder.attachShadow({mode: "open"}).append(svg);
  holder.style.all = "initial";
  const frame = svg.getBoundingClientRect();
  const boxes = selector => [...svg.querySelectorAll(selector)].filter(node => node.getAttribute("opacity") !== "0")
    .map(node => {
      const {left, top, width, height} = node.getBoundingClientRect();
      return {left: left - frame.left, top: top - frame.top, width, height, text: node.textContent,
              role: node.parentNode.getAttribute("class").match(/role-(\S+)/)[1]};
    });
  const measures = {width: frame.width, height: frame.height, texts: boxes("text").filter(box => box.text),
                    rects: boxes(".mark-rect.role-mark > *"), symbols: boxes(".mark-symbol.role-mark > *"),
                    crosses: boxes(".role-cross + .role-cross > *")};
  holder.remove();
  return measures;
}

/** `inked` counts the pixels at the edges that are not white, and `coloured` those anywhere that are not grey. */
async function measurePng(address) {
  const image = await createImageBitmap(await (await fetch(address)).blob());
  const {width, height} = image;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(image, 0, 0);
  const pixels = (...box) => new Uint32Array(context.getImageData(...box).data.buffer);
  const edge = 4;
  const edges = [[0, 0, width, edge], [0, height - edge, width, edge], [0, 0, edge, height],
                 [width - edge, 0, edge, height]];
  const all = pixels(0, 0, width, height);
  let coloured = 0;
  for (let i = 0; i < all.length; ++i) coloured += Math.abs((all[i] & 255) - (all[i] >> 16 & 255)) > 60;
  return {width, height, coloured,
          inked: edges.reduce((sum, box) => sum + pixels(...box).filter(pixel => pixel !== 0xffffffff).length, 0)};
}

async function measureExports() {
  const figures = [];
  for (const figure of document.querySelectorAll("figure")) {
    figures.push({title: figure.querySelector("h3").textContent, caption: figure.querySelector("p").textContent,
                  svg: await measureSvg(await press(figure.querySelector("button.svg"))),
                  png: await measurePng(await press(figure.querySelector("button.png")))});
  }
  return figures;
}
