format: 1
goal: Desolder a six-pin header from a circuit board
objects:
  fume_extractor: {kind: extractor}
  soldering_iron: {kind: iron}
  sponge: {}
  board: {}
  vice: {}
  iron: {}
  tip: {}
  braid: {}
  holes: {}
  magnifier: {}
  pump: {}
  pads: {}
milestones:
  - id: to-switch-fume-extractor
    name: Switch on the fume extractor
    states:
      - id: at-put-safety-glasses
        name: Put on the safety glasses
        objects: [fume_extractor, soldering_iron, iron]
        groups:
          - actions:
              - id: put-safety-glasses
                do: Put on the safety glasses
                note: Solder spits, so these go on before anything else.
                support: 1
              - id: clip-wrist-strap-mat
                do: Clip the wrist strap to the mat
                requires: [put-safety-glasses]
                support: 1
              - id: switch-fume-extractor
                do: Switch on the fume extractor
                requires: [clip-wrist-strap-mat]
                support: 1
              - id: set-soldering-iron-350-degrees
                do: Set the soldering iron to 350 degrees
                note: Three fifty is plenty for a board like this.
                requires: [switch-fume-extractor]
                support: 1
        exits:
          - {to: at-dampen-sponge}
        support: 1
    support: 1
  - id: to-clamp-board-vice
    name: Clamp the board in the vice
    requires: [to-switch-fume-extractor]
    states:
      - id: at-dampen-sponge
        name: Dampen the sponge
        objects: [sponge, board, vice, iron, tip]
        groups:
          - actions:
              - id: dampen-sponge
                do: Dampen the sponge
                requires: [set-soldering-iron-350-degrees]
                support: 1
              - id: clamp-board-vice-pins-facing
                do: Clamp the board in the vice with the pins facing up
                note: You want both hands free for this.
                requires: [dampen-sponge]
                support: 1
              - id: wait-iron-heat-up
                do: Wait for the iron to heat up
                requires: [clamp-board-vice-pins-facing]
                support: 1
              - id: wipe-tip-sponge
                do: Wipe the tip on the sponge
                requires: [wait-iron-heat-up]
                support: 1
              - id: tin-tip-fresh-solder
                do: Tin the tip with fresh solder
                note: A dry tip hardly passes any heat.
                requires: [wipe-tip-sponge]
                support: 1
        exits:
          - {to: at-brush-flux-six-joints}
        support: 1
    support: 1
  - id: to-all-six-holes-clear
    name: All six holes are clear and light shows
    requires: [to-clamp-board-vice]
    states:
      - id: at-brush-flux-six-joints
        name: Brush flux over the six joints
        objects: [iron, braid, holes, magnifier]
        groups:
          - actions:
              - id: brush-flux-six-joints
                do: Brush flux over the six joints
                requires: [tin-tip-fresh-solder]
                support: 1
              - id: lay-copper-braid-joints
                do: Lay the copper braid over the joints
                requires: [brush-flux-six-joints]
                support: 1
              - id: press-iron-braid
                do: Press the iron on the braid
                note: Let the heat do the work.
                requires: [lay-copper-braid-joints]
                support: 1
              - id: lift-braid-iron-away-together
                do: Lift the braid and the iron away together
                note: Otherwise you solder the braid to the board.
                requires: [press-iron-braid]
                support: 1
              - id: inspect-holes-magnifier
                do: Inspect the holes through the magnifier
                requires: [lift-braid-iron-away-together]
                support: 1
        exits:
          - kind: recover
            when:
              any:
                - {failed: true}
                - {mentions: still left, share: 1}
                - {mentions: Solder is still left in four of the holes, share: 0.75}
            to: at-snip-off-used-end
            limit: 1
          - kind: switch
            when:
              any:
                - {failed: true}
                - {mentions: still left, share: 1}
                - {mentions: Solder is still left in four of the holes, share: 0.75}
            to: at-take-desoldering-pump-shelf
            note: No, the braid can't reach down there. I'll use the pump instead.
          - {to: at-turn-board-vice}
        support: 1
      - id: at-snip-off-used-end
        name: Snip off the used end of the braid
        objects: [braid]
        groups:
          - actions:
              - id: snip-off-used-end-braid
                do: Snip off the used end of the braid
                note: Let's give it another go.
                support: 1
        exits:
          - {kind: retry, to: at-brush-flux-six-joints}
        support: 1
      - id: at-take-desoldering-pump-shelf
        name: Take the desoldering pump from the shelf
        objects: [iron, holes, pump]
        groups:
          - actions:
              - id: take-desoldering-pump-shelf
                do: Take the desoldering pump from the shelf
                support: 1
              - id: raise-iron-380-degrees
                do: Raise the iron to 380 degrees
                note: Those pins sit in the ground plane, which soaks up heat.
                requires: [take-desoldering-pump-shelf]
                support: 1
              - id: feed-fresh-solder-blocked-holes
                do: Feed fresh solder into the blocked holes
                note: It sounds backwards, but the pump needs something to pull on.
                requires: [raise-iron-380-degrees]
                support: 1
              - id: cock-pump
                do: Cock the pump
                requires: [feed-fresh-solder-blocked-holes]
                support: 1
              - id: heat-each-joint-solder-melts
                do: Heat each joint until the solder melts
                requires: [cock-pump]
                support: 1
              - id: fire-pump-each-molten-joint
                do: Fire the pump over each molten joint
                requires: [heat-each-joint-solder-melts]
                support: 1
        exits:
          - {to: at-inspect-holes-magnifier}
        support: 1
      - id: at-inspect-holes-magnifier
        name: Inspect the holes through the magnifier
        objects: [holes, magnifier]
        groups:
          - actions:
              - id: inspect-holes-magnifier-2
                do: Inspect the holes through the magnifier
                note: That's more like it.
                support: 1
        exits:
          - kind: retry
            when:
              any:
                - {failed: true}
                - {mentions: still left, share: 1}
                - {mentions: Solder is still left in four of the holes, share: 0.75}
            to: at-take-desoldering-pump-shelf
            limit: 2
          - kind: abort
            when:
              any:
                - {failed: true}
                - {mentions: still left, share: 1}
                - {mentions: Solder is still left in four of the holes, share: 0.75}
            note: Neither method works.
          - {to: at-wiggle-each-pin-tweezers}
        support: 1
      - id: at-wiggle-each-pin-tweezers
        name: Wiggle each pin with the tweezers
        groups:
          - actions:
              - id: wiggle-each-pin-tweezers
                do: Wiggle each pin with the tweezers
                note: Now to get the header out. If a pin is stuck, pulling will tear the pad.
                support: 1
        exits:
          - {to: at-turn-board-vice}
        support: 1
    support: 1
  - id: to-pull-header-straight-out
    name: Pull the header straight out
    requires: [to-all-six-holes-clear]
    states:
      - id: at-turn-board-vice
        name: Turn the board over in the vice
        objects: [board, vice]
        groups:
          - actions:
              - id: turn-board-vice
                do: Turn the board over in the vice
                requires: [inspect-holes-magnifier]
                support: 1
              - id: grip-header-pliers
                do: Grip the header with the pliers
                requires: [turn-board-vice]
                support: 1
              - id: pull-header-straight-out
                do: Pull the header straight out
                requires: [grip-header-pliers]
                support: 1
              - id: drop-old-header-scrap-bin
                do: Drop the old header in the scrap bin
                requires: [pull-header-straight-out]
                support: 1
        exits:
          - {to: at-scrub-pads-isopropyl-alcohol}
        support: 1
    support: 1
  - id: to-release-board-vice
    name: Release the board from the vice
    requires: [to-pull-header-straight-out]
    states:
      - id: at-scrub-pads-isopropyl-alcohol
        name: Scrub the pads with isopropyl alcohol
        objects: [board, vice, pads]
        groups:
          - actions:
              - id: scrub-pads-isopropyl-alcohol
                do: Scrub the pads with isopropyl alcohol
                note: Next we clean up, because flux goes sticky.
                requires: [drop-old-header-scrap-bin]
                support: 1
              - id: dry-board-lint-free-wipe
                do: Dry the board with a lint-free wipe
                requires: [scrub-pads-isopropyl-alcohol]
                support: 1
              - id: examine-pads-damage
                do: Examine the pads for damage
                requires: [dry-board-lint-free-wipe]
                support: 1
              - id: test-neighbouring-pads-multimeter
                do: Test neighbouring pads with the multimeter
                requires: [examine-pads-damage]
                support: 1
              - id: release-board-vice
                do: Release the board from the vice
                requires: [test-neighbouring-pads-multimeter]
                support: 1
        exits:
          - {to: at-slide-board-antistatic-bag}
        support: 1
    support: 1
  - id: to-slide-board-antistatic-bag
    name: Slide the board into an antistatic bag
    requires: [to-release-board-vice]
    states:
      - id: at-slide-board-antistatic-bag
        name: Slide the board into an antistatic bag
        objects: [fume_extractor, soldering_iron, board, iron, tip]
        groups:
          - actions:
              - id: slide-board-antistatic-bag
                do: Slide the board into an antistatic bag
                note: Finally, pack up.
                requires: [release-board-vice]
                support: 1
              - id: coat-tip-solder-storage
                do: Coat the tip with solder for storage
                requires: [slide-board-antistatic-bag]
                support: 1
              - id: switch-off-soldering-iron
                do: Switch off the soldering iron
                requires: [coat-tip-solder-storage]
                support: 1
              - id: switch-off-fume-extractor
                do: Switch off the fume extractor
                requires: [switch-off-soldering-iron]
                support: 1
              - id: wash-hands
                do: Wash my hands
                note: There's lead in that solder. And that's the job done.
                requires: [switch-off-fume-extractor]
                support: 1
        exits:
          - {to: done}
        support: 1
    support: 1
provenance:
  demonstrations:
    - id: demonstration
      episode: b2e5247f-8130-5d5a-a970-58f63e4fa30f
  moments:
    put-safety-glasses:
      demonstration: [2]
    clip-wrist-strap-mat:
      demonstration: [3]
    switch-fume-extractor:
      demonstration: [5]
    set-soldering-iron-350-degrees:
      demonstration: [6]
    dampen-sponge:
      demonstration: [8]
    clamp-board-vice-pins-facing:
      demonstration: [10]
    wait-iron-heat-up:
      demonstration: [13]
    wipe-tip-sponge:
      demonstration: [14]
    tin-tip-fresh-solder:
      demonstration: [15]
    brush-flux-six-joints:
      demonstration: [18, 26]
    lay-copper-braid-joints:
      demonstration: [20, 27]
    press-iron-braid:
      demonstration: [21, 28]
    lift-braid-iron-away-together:
      demonstration: [22, 29]
    inspect-holes-magnifier:
      demonstration: [24, 31]
    snip-off-used-end-braid:
      demonstration: [25]
    take-desoldering-pump-shelf:
      demonstration: [35]
    raise-iron-380-degrees:
      demonstration: [38]
    feed-fresh-solder-blocked-holes:
      demonstration: [39]
    cock-pump:
      demonstration: [40]
    heat-each-joint-solder-melts:
      demonstration: [41]
    fire-pump-each-molten-joint:
      demonstration: [42]
    inspect-holes-magnifier-2:
      demonstration: [44]
    wiggle-each-pin-tweezers:
      demonstration: [46]
    turn-board-vice:
      demonstration: [47]
    grip-header-pliers:
      demonstration: [49]
    pull-header-straight-out:
      demonstration: [50]
    drop-old-header-scrap-bin:
      demonstration: [51]
    scrub-pads-isopropyl-alcohol:
      demonstration: [53]
    dry-board-lint-free-wipe:
      demonstration: [55]
    examine-pads-damage:
      demonstration: [57]
    test-neighbouring-pads-multimeter:
      demonstration: [58]
    release-board-vice:
      demonstration: [60]
    slide-board-antistatic-bag:
      demonstration: [61]
    coat-tip-solder-storage:
      demonstration: [62]
    switch-off-soldering-iron:
      demonstration: [63]
    switch-off-fume-extractor:
      demonstration: [64]
    wash-hands:
      demonstration: [66]
  dropped:
    - action: Pull the stool up to the bench
      reason: it is about the person, not the task
      moments:
        demonstration: [1]
    - action: Push the keyboard out of the way
      reason: nothing else in the task refers to it
      moments:
        demonstration: [4]
    - action: Take a sip of coffee
      reason: it is about the person, not the task
      moments:
        demonstration: [7]
    - action: Wipe my hands on my apron
      reason: it is about the person, not the task
      moments:
        demonstration: [9]
    - action: Roll the stool a little closer
      reason: it is about the person, not the task
      moments:
        demonstration: [11]
    - action: Glance at the clock
      reason: it only moves the body
      moments:
        demonstration: [12]
    - action: Scratch my nose
      reason: it is about the person, not the task
      moments:
        demonstration: [16]
    - action: Lean over the board
      reason: it only moves the body
      moments:
        demonstration: [17]
    - action: Reach across the bench
      reason: it only moves the body
      moments:
        demonstration: [19]
    - action: Shift on the stool
      reason: it only moves the body
      moments:
        demonstration: [23]
    - action: Rub my eyes
      reason: it is about the person, not the task
      moments:
        demonstration: [30]
    - action: Sigh and sit back
      reason: it only moves the body
      moments:
        demonstration: [32]
    - action: Stand up
      reason: it only moves the body
      moments:
        demonstration: [33]
    - action: Walk over to the shelf
      reason: it only moves the body
      moments:
        demonstration: [34]
    - action: Walk back to the bench
      reason: it only moves the body
      moments:
        demonstration: [36]
    - action: Sit down again
      reason: it only moves the body
      moments:
        demonstration: [37]
    - action: Stretch my back
      reason: it is about the person, not the task
      moments:
        demonstration: [43]
    - action: Check my phone
      reason: it is about the person, not the task
      moments:
        demonstration: [45]
    - action: Push my sleeves up
      reason: it is about the person, not the task
      moments:
        demonstration: [48]
    - action: Take another sip of coffee
      reason: it is about the person, not the task
      moments:
        demonstration: [52]
    - action: Wave to a colleague at the door
      reason: it only moves the body
      moments:
        demonstration: [54]
    - action: Tilt my head to one side
      reason: it is about the person, not the task
      moments:
        demonstration: [56]
    - action: Hum a tune
      reason: it only moves the body
      moments:
        demonstration: [59]
    - action: Push the stool back
      reason: it is about the person, not the task
      moments:
        demonstration: [65]
