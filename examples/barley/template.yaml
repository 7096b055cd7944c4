# The model of model.yaml before fitting: each { fit } is a starting value.
kind: gaussian-network
version: 1
domains: { variety: observed, site: observed, year: observed }
variables:
  merit(variety): { variance: { fit: 10 } }
  soil(site): { variance: { fit: 10 } }
  season(site,year): { variance: { fit: 10 } }
  affinity(variety,site): { variance: { fit: 10 } }
  yield(variety,site,year):
    intercept: { fit: 30 }
    variance: { fit: 10 }
    parents: { merit: 1, soil: 1, season: 1, affinity: 1 }
