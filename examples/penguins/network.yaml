kind: hybrid-network
version: 1
variables:
  species:
    { values: [Adelie, Chinstrap, Gentoo], table: [0.4418604651162791, 0.19767441860465115, 0.36046511627906974] }
  island:
    values: [Biscoe, Dream, Torgersen]
    given: [species]
    table: [0.2894736842105263, 0.3684210526315789, 0.34210526315789475, 0, 1, 0, 1, 0, 0]
  sex: { values: [female, male], table: [0.5029469354344477, 0.4970530645655523] }
  mass:
    given: [species, sex]
    cases:
      - { intercept: 3368.2210388104654, variance: 71361.5538438611 }
      - { intercept: 4043.9033396222853, variance: 118964.93497683236 }
      - { intercept: 3527.205882352941, variance: 79020.86937716266 }
      - { intercept: 3938.970588235294, variance: 127286.4403114186 }
      - { intercept: 4671.547989102654, variance: 79382.01388663445 }
      - { intercept: 5477.876559206505, variance: 99607.2027601811 }
  flipperLength:
    given: [species]
    cases:
      [
        { intercept: 165.24481264857644, variance: 33.16885000119902, parents: { mass: 0.006676867018727536 } },
        { intercept: 151.38087357397853, variance: 29.488281696425496, parents: { mass: 0.011905064396176725 } },
        { intercept: 171.30418858155417, variance: 21.117613952791512, parents: { mass: 0.009039136388994699 } },
      ]
  billLength:
    given: [species, sex]
    cases:
      - { intercept: 33.2988041002412, variance: 3.900437231701945, parents: { mass: 0.0011680868876369178 } }
      - { intercept: 34.26997840649314, variance: 4.8261099281380195, parents: { mass: 0.0015159227517973625 } }
      - { intercept: 35.98291015825448, variance: 8.667195095201818, parents: { mass: 0.0030025520501926 } }
      - { intercept: 47.03905041434997, variance: 2.2409474918502945, parents: { mass: 0.0010294738541131291 } }
      - { intercept: 36.391889868511, variance: 3.684796813577888, parents: { mass: 0.0019666870602998493 } }
      - { intercept: 29.72989756383776, variance: 6.184073675931563, parents: { mass: 0.003594108033692851 } }
  billDepth:
    given: [species, sex]
    cases:
      - { intercept: 13.449863713882094, variance: 0.7515049123430645, parents: { mass: 0.0012419525742134476 } }
      - { intercept: 17.04865596602535, variance: 1.001181185844095, parents: { mass: 0.000503028389510804 } }
      - { intercept: 13.809394692009285, variance: 0.5015166124743365, parents: { mass: 0.0010713410921132738 } }
      - { intercept: 16.39287131152068, variance: 0.49538402110989876, parents: { mass: 0.0007260957656023665 } }
      - { intercept: 11.115662257238881, variance: 0.25046303315648044, parents: { mass: 0.0006692351276069517 } }
      - { intercept: 12.547419449016159, variance: 0.5013558045192088, parents: { mass: 0.0005786931988549863 } }
