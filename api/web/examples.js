// Jobs that need no file. Their seeds are fixed, so a whole class sees the same.

const line = Array.from({ length: 41 }, (_, i) => (i - 20) / 20);

export const examples = [
  {
    about: "Breed networks that tell three species apart, from tiny to most accurate.",
    spec: { kind: "evolve", name: "Penguins", seed: 1, data: { dataset: "ds_penguins", target: "species" } },
  },
  {
    about: "Watch back-propagation solve the gate that no single node can.",
    spec: { kind: "backprop", name: "XOR", seed: 1, data: { dataset: "xor" } },
  },
  {
    about: "Two linear experts compete, and a gate gives each one half of the line.",
    spec: {
      kind: "modular",
      name: "|x| by experts",
      seed: 1,
      network: { hidden: [], output: "linear" },
      modular: { experts: 2 },
      data: { inputs: line.map((x) => [x]), targets: line.map((x) => [Math.abs(x)]) },
    },
  },
  {
    about: "Follow one node's error along its bias, with both weights held at 1.",
    spec: {
      kind: "landscape",
      name: "AND curve",
      seed: 1,
      data: { dataset: "and" },
      network: { hidden: [] },
      landscape: { x: { weights: ["b1"], range: [-10, 10] }, fixed: { w1: 1, w2: 1 } },
    },
  },
  {
    about: "Map one node's error over its bias and weights, and find the lowest point.",
    spec: {
      kind: "landscape",
      name: "AND landscape",
      seed: 1,
      data: { dataset: "and" },
      network: { hidden: [] },
      landscape: { x: { weights: ["b1"], range: [-10, 10] }, y: { weights: ["w1", "w2"], range: [-10, 10] } },
    },
  },
];
