# Barley yields in bushels per acre. The numbers are REML estimates from barley.csv; see template.yaml.
kind: gaussian-network
version: 1
domains: { variety: observed, site: observed, year: observed }
variables:
  merit(variety): { variance: 7.513 } # what a variety adds anywhere
  soil(site): { variance: 41.22 } # what a site adds in any year
  season(site,year): { variance: 47.55 } # that year's weather there
  affinity(variety,site): { variance: 5.358 } # how well the variety suits the site
  yield(variety,site,year):
    intercept: 34.42
    variance: 16.08
    parents: { merit: 1, soil: 1, season: 1, affinity: 1 }
derived:
  trebiOverManchuria: { merit(Trebi): 1, merit(Manchuria): -1 }
