import numpy as np
import pandas as pd

Z_95 = 1.959963984540054


def read(options):
    timing, table = measure(lambda: pd.read_csv("table.csv", **options))
    return {"timing": timing, "y": table["y"].to_numpy()}


def write(means, variances):
    def work():
        sd, times = np.sqrt(variances), np.arange(len(means))
        columns = {"variable": [f"level({time})" for time in times], "time": times, "mean": means, "sd": sd}
        table = pd.DataFrame({**columns, "lower": means - Z_95 * sd, "upper": means + Z_95 * sd})
        return table.to_csv(index=False).encode()

    timing, content = measure(work)
    with open("answers.csv", "wb") as file:
        file.write(content)
    return {"timing": timing}
