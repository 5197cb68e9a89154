# Applied client-side so far. The first server-side apply deletes a key that kubectl diff shows as kept.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data:
  currency: EUR
