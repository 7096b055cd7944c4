kind: hybrid-network
version: 1
variables:
  species: { values: [Adelie, Chinstrap, Gentoo], table: fit }
  island: { values: [Biscoe, Dream, Torgersen], given: [species], table: fit }
  sex: { values: [female, male], table: fit }
  mass:
    given: [species, sex]
    cases: { each: { intercept: { fit: 0 }, variance: { fit: 1 } } }
  flipperLength:
    given: [species]
    cases: { each: { intercept: { fit: 0 }, variance: { fit: 1 }, parents: { mass: { fit: 0 } } } }
  billLength:
    given: [species, sex]
    cases: { each: { intercept: { fit: 0 }, variance: { fit: 1 }, parents: { mass: { fit: 0 } } } }
  billDepth:
    given: [species, sex]
    cases: { each: { intercept: { fit: 0 }, variance: { fit: 1 }, parents: { mass: { fit: 0 } } } }
