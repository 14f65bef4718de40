# Every replica reads this file. Add servers and policies here or in the console.
listen: 0.0.0.0:8750
publicUrl: ${TOOLGATE_PUBLIC_URL:-http://localhost:8750}
dataDir: /var/lib/toolgate
database: jdbc:postgresql://postgres/toolgate?user=toolgate&password=${POSTGRES_PASSWORD}
secretKey: ${TOOLGATE_SECRET_KEY}
trustedProxies: [172.30.87.0/24]
