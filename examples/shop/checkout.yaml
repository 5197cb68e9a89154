# During an incident, a second manager forced another image.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
        - name: checkout
          image: checkout:2.4.0
          ports:
            - containerPort: 8080
          resources:
            limits:
              memory: 512Mi
