// Jobs that need no file.

const line = Array.from({ length: 41 }, (_, i) => (i - 20) / 20);

export const examples = [
  {
    about: "Breed networks that tell three species apart, from tiny to most accurate.",
    spec: { kind: "evolve", name: "Penguins", data: { dataset: "penguins", target: "species" } },
  },
  {
    about: "Watch back-propagation solve the gate that no single node can.",
    spec: { kind: "backprop", name: "XOR", data: { dataset: "xor" } },
  },
  {
    about: "Two linear experts compete, and a gate gives each one half of the line.",
    spec: {
      kind: "modular",
      name: "|x| by experts",
      network: { hidden: [], output: "linear" },
      modular: { experts: 2 },
      data: { inputs: line.map((x) => [x]), targets: line.map((x) => [Math.abs(x)]) },
    },
  },
  {
    about: "Map one node's error over its bias and weights, and find the lowest point.",
    spec: {
      kind: "landscape",
      name: "AND landscape",
      data: { dataset: "and" },
      network: { hidden: [] },
      landscape: { x: { weights: ["b1"], range: [-10, 10] }, y: { weights: ["w1", "w2"], range: [-10, 10] } },
    },
  },
];
