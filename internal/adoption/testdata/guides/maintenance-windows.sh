# Whenever this runs, no window is open: the only one is on a Saturday far ahead.
sed -i 's/days = \["sat", "sun"\]/dates = ["2099-01-10"]/; /2027-03-16/d' guide.tf
