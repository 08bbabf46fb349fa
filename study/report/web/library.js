// Vega: either its own bundle, or the modules that cmake/Vega.cmake has wrapped, linked here.
/* global vegaModules */
/* exported Vega */

function linkVega() {
  const loaded = {};
  const require = name => {
    if (!loaded[name]) {
      loaded[name] = {};
      vegaModules[name === "vega-selections" ? "vega-selection" : name](loaded[name], {}, require);
    }
    return loaded[name];
  };
  const transforms = ["vega-transforms", "vega-view-transforms", "vega-encode"].map(require);
  Object.assign(require("vega-dataflow").transforms, ...transforms);
  return {parse: require("vega-parser").parse, View: require("vega-view").View};
}

const Vega = window.vega || linkVega();
