# An invented graph, written by hand.
goal: Bake {loaves} loaves
parameters:
  loaves: {type: number, default: 2}
objects:
  oven:
    properties: {heat: number}
milestones:
  - id: dough
    name: The dough is ready
    states:
      - id: mixing
        groups:
          - actions:
              - id: mix
                do: Mix the flour and water
              - id: knead
                do: Knead for {loaves} minutes  # by hand
                requires: [mix]
        exits:
          - when: {mentions: springs back}
            to: baking
          - {kind: retry, limit: 2}
          - {kind: switch, to: machine}
      - id: machine
        groups:
          - actions:
              - id: use-mixer
                do: Use the mixer
        exits:
          - to: baking
  - id: bread
    requires: [dough]
    states:
      - id: baking
        objects: [oven]
        groups:
          - actions:
              # Our oven runs cold.
              - id: heat
                do: Heat the oven
                requires: [knead]
                until: {check: oven.heat, at_least: 220}
              - id: bake
                do: Bake
                requires: [heat]
        exits:
          - to: done
